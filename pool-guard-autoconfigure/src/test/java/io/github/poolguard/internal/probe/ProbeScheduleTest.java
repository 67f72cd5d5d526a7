package io.github.poolguard.internal.probe;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.poolguard.internal.database.Readings;
import io.github.poolguard.internal.database.Refusal;
import io.github.poolguard.internal.database.ServerReading;
import io.github.poolguard.internal.support.Nanos;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProbeScheduleTest {

    private static final long TICK = Nanos.seconds(0.1);

    private final ProbeSchedule schedule = new ProbeSchedule();
    private long now = Nanos.seconds(1000);
    private ServerView view = ServerView.PENDING;

    // What the pool does and how the server answers, until the test changes it.
    private boolean used = true;
    private boolean inTrouble;
    private ServerReading reading = Readings.of("db", 100).build();
    private Refusal refusal;

    /** Ticks for this long, and returns the seconds from each attempt's predecessor to it. */
    private List<Double> pausesIn(double seconds) {
        List<Double> pauses = new ArrayList<>();
        for (long end = now + Nanos.seconds(seconds); now < end; ) {
            now += TICK;
            if (used) {
                schedule.used();
            }
            schedule.observe(inTrouble, now);
            if (schedule.isDue(view, now)) {
                pauses.add(view.pending() ? 0 : Nanos.toSeconds(now - view.triedAt()));
                view = refusal == null
                        ? new ServerView(true, List.of(reading), now, null, null, null, null, now)
                        : new ServerView(true, view.readings(), view.readAt(), null, refusal, "refused", null, now);
                schedule.attempted(refusal == null);
            }
        }
        return pauses;
    }

    @Test
    void aServerInUseIsReadAtOnceAndThenTwiceAMinute() {
        assertThat(pausesIn(100)).containsExactly(0.0, 30.0, 30.0, 30.0);
    }

    @Test
    void anIdleApplicationLetsItsServerSleep() {
        used = false;
        assertThat(pausesIn(600)).containsExactly(0.0);

        used = true;
        assertThat(pausesIn(0.1)).hasSize(1);
    }

    @Test
    void aServerThatCannotBeReadIsNeverTried() {
        view = ServerView.UNREADABLE;
        inTrouble = true;
        assertThat(pausesIn(60)).isEmpty();
    }

    @Test
    void troubleIsLookedAtQuicklyAndThenLessOften() {
        pausesIn(0.2);
        inTrouble = true;
        assertThat(pausesIn(23)).containsExactly(0.5, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 4.0, 4.0);

        inTrouble = false;
        assertThat(pausesIn(40)).containsExactly(30.0);

        inTrouble = true;
        assertThat(pausesIn(2.1)).hasSize(2).endsWith(2.0);
    }

    @Test
    void aLullDoesNotStartTheQuickLooksAnew() {
        inTrouble = true;
        pausesIn(30);
        inTrouble = false;
        pausesIn(2);
        inTrouble = true;
        assertThat(pausesIn(10)).containsOnly(4.0);
    }

    @Test
    void theLastSlotsAreSeldomTaken() {
        reading = Readings.of("db", 100).connected(98).build();
        assertThat(pausesIn(250)).containsExactly(0.0, 120.0, 120.0);

        inTrouble = true;
        assertThat(pausesIn(17)).hasSize(3).endsWith(8.0, 8.0);
    }

    @ParameterizedTest
    @CsvSource({"UNREACHABLE, false, 120", "UNREACHABLE, true, 4", "SERVER_FULL, true, 10"})
    void failuresDoubleThePauseUpToALimitAndASuccessEndsThat(Refusal why, boolean trouble, double longest) {
        refusal = why;
        inTrouble = trouble;

        assertThat(pausesIn(20_000)).startsWith(0.0, 2.0, 4.0).isSorted().endsWith(longest, longest);

        refusal = null;
        inTrouble = false;
        assertThat(pausesIn(200)).endsWith(30.0, 30.0);
    }

    @Test
    void anIdleApplicationGivesUpOnAServerThatNeverAnswered() {
        used = false;
        refusal = Refusal.UNREACHABLE;
        assertThat(pausesIn(600)).containsExactly(0.0, 2.0, 4.0);
    }

    @ParameterizedTest
    @CsvSource({"UNREACHABLE, 1", "ROLE_FULL, 0"})
    void aLoginOfThePoolsEndsTheBackOffUnlessSlotsAreShort(Refusal why, int attempts) {
        refusal = why;
        pausesIn(260);

        schedule.poolConnected(view, now);

        assertThat(pausesIn(2)).hasSize(attempts);
    }

    @Test
    void anAccountThatCanBeLockedIsUsedOnlyAfterThePoolsOwnLoginOrInTrouble() {
        reading = Readings.of("db", 100).locksAccount().build();
        assertThat(pausesIn(600)).containsExactly(0.0);

        schedule.poolConnected(view, now);
        assertThat(pausesIn(600)).hasSize(1);

        inTrouble = true;
        assertThat(pausesIn(0.1)).hasSize(1);
    }
}
