package io.github.poolguard.tracking;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The sampler's side of one pool: follows holds from tick to tick, and cuts snapshots. For the sampler's thread only. */
public final class Ledger {

    private static final int MAX_TENANCIES = 2000;
    private static final long TENANCY_MEMORY = Nanos.seconds(8);

    /** Hikari's count and ours are read a moment apart, so they must differ for several ticks. */
    private static final long UNSEEN_WAIT = Nanos.seconds(0.45);

    private static final double URGENT_SECONDS = 3;
    private static final double UNHURRIED_SECONDS = 10;

    private final HikariDataSource pool;
    private final @Nullable PoolTracker tracker;
    private final Inspector inspector;
    private final Bookkeeper books;
    private final NestingFinder nesting;
    private final Window window;
    private final long span;
    private final TraceRing trace = new TraceRing();
    private final Custodian custodian = new Custodian();
    private final PressureGauge pressure = new PressureGauge();
    private final Deque<Tenancy> tenancies = new ArrayDeque<>();

    /** Waiters and holders, in order of arrival. */
    private final List<HoldNotes> open = new ArrayList<>();

    /** Arrivals on their way in. Kept here so that a fault in one tick, such as a full heap, loses none of them. */
    private @Nullable Hold unadmitted;

    private @Nullable Hold admitting;

    /** When Hikari last had no waiter that is unknown here. */
    private long waitersAgreedAt;

    private Gauges gauges;
    private long tickedAt;
    private long borrows;
    private long overflowBorrows;
    private long overflowNanos;
    private boolean strained;
    private boolean firstOfSlice;

    /** Creates a ledger; with no tracker it reads only Hikari's gauges. */
    public Ledger(
            HikariDataSource pool, @Nullable PoolTracker tracker, Inspector inspector, Dialect dialect, Duration span) {
        this.pool = pool;
        this.tracker = tracker;
        this.inspector = inspector;
        this.books = new Bookkeeper(inspector, dialect);
        this.nesting = new NestingFinder(inspector);
        this.window = new Window(Nanos.toSeconds(span.toNanos()));
        this.span = span.toNanos();
        this.gauges = Gauges.of(pool);
    }

    /** Counts from this time, instead of from the first tick. */
    public void startAt(long time) {
        tickedAt = time;
        pressure.start(time);
    }

    public void tick(long now) {
        boolean first = tickedAt == 0;
        long elapsed = first ? 1 : Math.max(1, now - tickedAt);
        tickedAt = now;
        gauges = Gauges.of(pool);
        if (first) {
            pressure.start(now);
        }
        if (window.isEmpty() && books.slice().isIdle()) {
            // The wait for the first traffic is no measurement of it.
            books.slice().seconds = 0;
        }
        books.slice().seconds += Nanos.toSeconds(elapsed);
        if (tracker == null) {
            readGauges(now, elapsed);
        } else {
            follow(tracker, now, elapsed, first);
        }
        if (pressure.callersAreCapped()) {
            books.slice().cappedSeconds += Nanos.toSeconds(elapsed);
        }
        if (first) {
            // What ran before sampling began belongs to no slice.
            books.cut();
            trace.restart();
        }
    }

    private void readGauges(long now, long elapsed) {
        Slice slice = books.slice();
        slice.total.held += gauges.active() * Nanos.toSeconds(elapsed);
        slice.peakWaiting = Math.max(slice.peakWaiting, gauges.waiting());
        borrows += gauges.active();
        // Returns cannot be seen, so a stall is never claimed.
        pressure.returned(now);
        pressure.tick(now, elapsed, gauges, gauges.waiting(), gauges.waiting() > 0 ? elapsed : 0);
    }

    private void follow(PoolTracker source, long now, long elapsed, boolean first) {
        int attempts = admit(source.arrivals, now, first);
        open.removeIf(notes -> advance(notes, now));
        List<HoldNotes> held = new ArrayList<>();
        long oldestArrival = now;
        for (HoldNotes notes : open) {
            if (notes.waiting()) {
                oldestArrival = Math.min(oldestArrival, notes.hold.arrivedAt);
                nesting.settle(notes, now);
            } else {
                held.add(notes);
            }
        }
        int waiting = open.size() - held.size();

        if (first || waiting > 0 || gauges.waiting() == 0 || gauges.active() <= held.size()) {
            waitersAgreedAt = now;
        } else if (now - waitersAgreedAt >= UNSEEN_WAIT) {
            // They went round the proxy, by a reference to the pool itself.
            waiting = gauges.waiting();
            oldestArrival = now - elapsed;
            pressure.returned(now);
        }
        if (gauges.waiting() > gauges.maximum()) {
            // Borrowers that found the queue of arrivals full are known to Hikari alone.
            waiting = Math.max(waiting, gauges.waiting());
        }
        books.slice().peakWaiting =
                Math.max(books.slice().peakWaiting, now - oldestArrival > elapsed / 20 ? waiting : 0);
        pressure.tick(now, elapsed, gauges, waiting, now - oldestArrival);
        boolean brewing = pressure().brewing();
        if (!held.isEmpty()) {
            // A pool that is busy but serves everybody gets a closer look once a second, not on every tick.
            inspector.inspect(held, now, brewing || (strained && firstOfSlice));
            custodian.judge(held, now, gauges.maximum());
            held.forEach(notes -> books.sample(notes, now, Nanos.toSeconds(elapsed)));
        }
        firstOfSlice = false;
        source.stacks.review(held, now, brewing || strained);
        source.stacks.refill(first ? 0 : attempts, first ? 1 : Nanos.toSeconds(elapsed), brewing);
    }

    private int admit(Arrivals arrivals, long now, boolean first) {
        int attempts = admitOverflow(arrivals);
        if (admitting != null && !open.contains(notesOf(admitting))) {
            open.add(notesOf(admitting));
        }
        admitting = null;
        if (unadmitted == null) {
            unadmitted = arrivals.drain();
        }
        if (unadmitted != null) {
            nesting.begin(open, now);
        }
        while (unadmitted != null) {
            Hold hold = unadmitted;
            admitting = hold;
            unadmitted = hold.next;
            hold.next = null;
            Hold earlier = nesting.earlierHold(hold);
            long number = trace.add(hold, now);
            if (earlier == null && hold.stack == null && hold.endedAt() != 0 && hold.acquiredAt() != 0) {
                books.bookWhole(hold);
                pressure.returned(hold.endedAt());
            } else {
                HoldNotes notes = notesOf(hold);
                notes.traceNumber = number;
                notes.olderThanLedger = first && hold.stack == null;
                open.add(notes);
                if (earlier != null) {
                    nesting.relate(notes, notesOf(earlier), now);
                    if (notes.outer != null) {
                        trace.markOuter(notes.outer.traceNumber);
                    }
                }
            }
            attempts++;
            admitting = null;
        }
        books.slice().attempts += attempts;
        borrows += first ? 0 : attempts;
        return attempts;
    }

    private int admitOverflow(Arrivals arrivals) {
        long count = arrivals.overflowBorrows.sum() - overflowBorrows;
        long nanos = arrivals.overflowNanos.sum() - overflowNanos;
        overflowBorrows += count;
        overflowNanos += nanos;
        books.bookOverflow(count, nanos);
        if (count > 0) {
            trace.restart();
        }
        return (int) count;
    }

    private static HoldNotes notesOf(Hold hold) {
        if (hold.notes == null) {
            hold.notes = new HoldNotes(hold);
        }
        return hold.notes;
    }

    /** Books a hold up to now, and returns whether it is over. */
    private boolean advance(HoldNotes notes, long now) {
        Hold hold = notes.hold;
        Connection connection = hold.connection;
        if (notes.counted && connection != null && hold.endedAt() == 0 && isClosed(connection)) {
            // Hikari evicted it as broken, or somebody closed it behind the wrapper.
            hold.end(now);
        }
        long end = hold.endedAt();
        books.book(notes, end == 0 ? now : end);
        trace.update(notes.traceNumber, hold, now);
        if (notes.isPermanent()) {
            trace.dropHold(notes.traceNumber);
        }
        if (notes.backendId == 0 && !notes.waiting()) {
            notes.backendId = hold.stack == null ? 0 : hold.stack.backendId;
            if (notes.backendId == 0 && connection != null) {
                notes.backendId = BackendIds.of(connection);
            }
        }
        if (end == 0) {
            return false;
        }
        notes.outer = null;
        notes.possibleOuter = null;
        if (hold.failed) {
            pressure.failed(end);
        } else if (!notes.waiting()) {
            pressure.returned(end);
            custodian.returned(notes, now);
            if (notes.backendId != 0 && (strained || pressure.anyLastingWait())) {
                tenancies.addLast(new Tenancy(notes.backendId, notes.site(), hold.acquiredAt(), end));
            }
        }
        return true;
    }

    private static boolean isClosed(Connection pooled) {
        try {
            return pooled.isClosed();
        } catch (SQLException e) {
            return true;
        }
    }

    public Pressure pressure() {
        return pressure.read(tickedAt, tracker == null ? null : tracker.refusal());
    }

    /** Gives the open holds back to the tracker, for the ledger that follows a restart of the context. */
    public void close() {
        for (HoldNotes notes : open) {
            notes.hold.notes = null;
            Objects.requireNonNull(tracker).arrivals.add(notes.hold);
        }
        open.clear();
    }

    public Recording recording() {
        long start = trace.start(tickedAt, span);
        long permanent = open.stream()
                .filter(notes -> notes.counted && (notes.isPermanent() || notes.traceNumber < start))
                .count();
        return trace.copy(start, (int) permanent);
    }

    public void restartTrace() {
        trace.restart();
    }

    public long borrows() {
        return borrows;
    }

    public Gauges gauges() {
        return gauges;
    }

    /** Ends the present slice. Above the given utilisation a pool is strained, and its traffic is no baseline. */
    public PoolSnapshot snapshot(double targetUtilization) {
        Slice slice = books.cut();
        firstOfSlice = true;
        Period latest = slice.period();
        boolean waits = pressure.anyLastingWait();
        Pressure present = pressure();
        double limit = targetUtilization * gauges.maximum();
        slice.calm = !present.frequent() && latest.perSecond(latest.usage().working()) <= limit;
        window.add(slice);
        Period recent = present.frequent() ? window.troubled(URGENT_SECONDS) : window.last(UNHURRIED_SECONDS, true);
        strained = recent.perSecond(recent.usage().working()) > limit;
        while (tenancies.size() > MAX_TENANCIES
                || (!tenancies.isEmpty() && tickedAt - tenancies.getFirst().to() > TENANCY_MEMORY)) {
            tenancies.removeFirst();
        }
        List<Tenancy> tenants = new ArrayList<>(tenancies);
        List<OpenHold> holders = new ArrayList<>();
        int nestedWaiters = 0;
        for (HoldNotes notes : open) {
            if (!notes.counted) {
                nestedWaiters += notes.outer != null && notes.outer.custody == Custody.WORKING ? 1 : 0;
            } else if (notes.hold.endedAt() == 0) {
                holders.add(describe(notes));
                tenants.add(new Tenancy(notes.backendId, notes.site(), notes.hold.acquiredAt(), Long.MAX_VALUE / 2));
            }
        }
        holders.sort(Comparator.comparingDouble(holder -> -holder.ageSeconds()));
        return new PoolSnapshot(
                tickedAt,
                tracker != null,
                gauges,
                present,
                borrows,
                latest,
                window.whole(),
                recent,
                window.sites(),
                strained || waits || !slice.calm ? window.baseline() : Period.NONE,
                List.copyOf(holders),
                nestedWaiters,
                nesting.nesting(tickedAt),
                List.copyOf(tenants));
    }

    private OpenHold describe(HoldNotes notes) {
        Hold hold = notes.hold;
        inspector.pathOf(notes);
        return new OpenHold(
                Nanos.toSeconds(notes.creditedHeld),
                Nanos.toSeconds(Math.max(0, tickedAt - notes.lastUsedAt)),
                SafeText.thread(hold.threadName, hold.thread.getId()),
                notes.site(),
                notes.custody,
                notes.ownerEndedAt != 0,
                hold.owner != null,
                hold.inDriver(),
                hold.inTransaction,
                books.statement(hold),
                notes.ownerEndedAt != 0 || hold.inDriver() ? null : notes.activity,
                notes.backendId);
    }
}
