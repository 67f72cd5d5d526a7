package io.github.poolguard.internal.report;

import io.github.poolguard.Finding;
import io.github.poolguard.Incident;
import io.github.poolguard.internal.support.Nanos;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The phases of one incident: each cause in turn, with the harm done while it lasted. For the sampler's thread only. */
final class Timeline {

    /** Each keeps a finding, and is part of every report. */
    private static final int MAX_PHASES = 10;

    /** One report may fall between two causes, and name a third. */
    private static final int REPORTS_FOR_ANOTHER_CAUSE = 2;

    /** Two sites that share the blame take turns at being the worst. */
    private static final int REPORTS_FOR_ANOTHER_CULPRIT = 5;

    /** A cause that is named within this time was there from the start. */
    private static final Duration TIME_TO_DECIDE = Duration.ofSeconds(15);

    /** A report that is later than this says little about the time before it. */
    private static final double LONGEST_STEP_SECONDS = 5;

    private static final class Phase {
        private final Instant started;
        private Moment worst;
        private int reports;
        private int peakWaiting;
        private long timeouts;
        private double waitedSeconds;

        Phase(Instant started, Moment first) {
            this.started = started;
            this.worst = first;
        }

        /** A culprit that is not known yet is no other culprit. */
        boolean isAbout(Finding cause) {
            Finding own = worst.cause();
            return own != null
                    && own.id().equals(cause.id())
                    && (own.culprit() == null
                            || cause.culprit() == null
                            || Objects.equals(own.culpritMethod(), cause.culpritMethod()));
        }

        /** A diagnosis gives way to one at a higher peak, but never to one that knows less. */
        void diagnose(Moment moment) {
            boolean knowsCulprit = moment.lead().culprit() != null;
            boolean knewCulprit = worst.lead().culprit() != null;
            if (worst.cause() == null
                    || (knowsCulprit == knewCulprit ? moment.waiting() >= peakWaiting : knowsCulprit)) {
                worst = moment;
            }
        }

        void count(int waiting, double seconds, long failed) {
            reports++;
            peakWaiting = Math.max(peakWaiting, waiting);
            waitedSeconds += waiting * seconds;
            timeouts += failed;
        }

        /** A borrow can fail without a wait. */
        double harm() {
            return worst.cause() == null ? -1 : waitedSeconds + timeouts;
        }

        Incident.Phase shown() {
            Finding lead = worst.lead();
            return new Incident.Phase(
                    started.toString(),
                    worst.cause() == null ? null : lead.id(),
                    lead.culprit(),
                    lead.work(),
                    lead.summary(),
                    peakWaiting,
                    timeouts,
                    Math.round(waitedSeconds),
                    lead);
        }
    }

    private final List<Phase> phases = new ArrayList<>();

    /** Another cause, which has yet to last. */
    private @Nullable Phase next;

    private Instant latest;

    Timeline(Instant started, Moment first) {
        this.latest = started;
        phases.add(new Phase(started, first));
    }

    /** Takes in a report of high risk, and the borrows that have failed since the one before. */
    void add(Moment moment, Instant time, long failed) {
        double seconds = Math.min(
                LONGEST_STEP_SECONDS,
                Nanos.toSeconds(Duration.between(latest, time).toNanos()));
        latest = time;
        Phase present = phases.getLast();
        Finding cause = moment.cause();
        Finding known = present.worst.cause();
        if (cause == null
                || moment.recovering()
                || present.isAbout(cause)
                || (known == null && time.isBefore(present.started.plus(TIME_TO_DECIDE)))) {
            next = null;
            // A backlog is the work of the cause that left it, and says nothing new about it.
            if (known == null || (cause != null && !moment.recovering())) {
                present.diagnose(moment);
            }
            present.count(moment.waiting(), seconds, failed);
            return;
        }
        Phase other = next != null && next.isAbout(cause) ? next : new Phase(time, moment);
        other.diagnose(moment);
        other.count(moment.waiting(), seconds, failed);
        next = other;
        if (other.reports
                >= (known != null && known.id().equals(cause.id())
                        ? REPORTS_FOR_ANOTHER_CULPRIT
                        : REPORTS_FOR_ANOTHER_CAUSE)) {
            next = null;
            if (phases.size() == MAX_PHASES) {
                phases.remove(Collections.min(phases.subList(1, MAX_PHASES), Comparator.comparingDouble(Phase::harm)));
            }
            phases.add(other);
        }
    }

    /** From the phase that did most harm. */
    Moment diagnosis() {
        return Collections.max(phases, Comparator.comparingDouble(Phase::harm)).worst;
    }

    List<Incident.Phase> phases() {
        return phases.stream().map(Phase::shown).toList();
    }
}
