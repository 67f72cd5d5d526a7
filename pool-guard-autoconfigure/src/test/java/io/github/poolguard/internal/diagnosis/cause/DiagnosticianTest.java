package io.github.poolguard.internal.diagnosis.cause;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.github.poolguard.Finding;
import io.github.poolguard.internal.database.Refusal;
import io.github.poolguard.internal.diagnosis.Faults;
import io.github.poolguard.internal.diagnosis.Given;
import io.github.poolguard.internal.diagnosis.PoolFacts;
import io.github.poolguard.internal.diagnosis.PoolOversized;
import io.github.poolguard.internal.probe.ServerView;
import io.github.poolguard.internal.sizing.Traces;
import io.github.poolguard.internal.snapshot.HoldState;
import io.github.poolguard.internal.snapshot.JvmLoad;
import io.github.poolguard.internal.snapshot.SessionUse;
import io.github.poolguard.internal.snapshot.Usage;
import io.github.poolguard.internal.snapshot.WorkUsage;
import io.github.poolguard.internal.stack.Site;
import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiagnosticianTest {

    private final Given given = new Given();

    private void expect(String cause, String culprit) {
        assertThat(given.verdict().cause())
                .isNotNull()
                .extracting(Finding::id, Finding::culprit)
                .containsExactly(cause, culprit);
    }

    @Test
    void aRareSlowPathIsNotHiddenByFrequentFastOnes() {
        given.now("Fast", 1000, 1, 0).now("Rare", 3, 5, 3000);
        expect("work-while-holding", "Rare");
    }

    @Test
    void theSameHoldIsSlowOrOrdinaryByItsPast() {
        given.now("A", 50, 200, 0).before("A", 10, 190);
        expect("pool-too-small", "A");
        given.calmSites.clear();
        given.before("A", 10, 20);
        expect("slow-database", "A");
    }

    @Test
    void aJobWhoseQueueGrowsSlowlyAfterOneFastSecondIsNoFlood() {
        given.waiting = 700;
        given.fastestGrowth = 300;
        given.job("A", 100, 100, 700);
        expect("pool-too-small", "A");
        given.attemptsPerBorrow = 4;
        expect("borrow-flood", "A");
    }

    @Test
    void theQueueThatABatchLeavesBehindIsNoSmallPool() {
        given.job("A", 200, 50, 2);
        expect("pool-too-small", "A");
        given.peakWaiting = 300;
        assertThat(given.verdict().cause()).isNull();
    }

    @Test
    void aPoolThatHasRoomBetweenAJobsQueuesIsNotTooSmall() {
        assertThat(given.job("A", 150, 50, 2).verdict().findings())
                .extracting(Finding::id)
                .containsExactly("cause-undecided");
    }

    @Test
    void aShiftInTheMixIsNoSlowDown() {
        given.now("Heavier", 400, 25, 0).before("Light", 100, 1);
        expect("pool-too-small", "Heavier");
    }

    @Test
    void manyQuickStatementsAreNPlusOneEvenIfMappingThemTakesLonger() {
        given.sites.add(Given.usage(Given.site("A"), null, new Usage(50, 50_000, 10, 3, 7, 0, 0, 0)));
        expect("slow-database", "A");
        assertThat(given.verdict().cause().evidence()).containsEntry("kind", "more statements per borrow");
    }

    @Test
    void lockWaitsAreNotSlowStatements() {
        given.now("A", 20, 500, 0).lockWaits = 9;
        assertThat(given.verdict().findings()).extracting(Finding::id).containsExactly("lock-contention");
    }

    @Test
    void aReadingFromBeforeASiteBeganDoesNotClearItOfLockWaits() {
        given.now("A", 20, 500, 0);
        given.sessionUses.add(new SessionUse(1, Given.site("Other"), given.at - Given.SECOND, given.at));
        given.sessionUses.add(new SessionUse(2, Given.site("A"), given.at + 1, given.at + 2));
        assertThat(given.verdict().cause()).isNull();

        given.sessionUses.add(new SessionUse(3, Given.site("A"), given.at - 1, given.at + 2));
        expect("slow-database", "A");
    }

    @Test
    void aServerIsShortOfCoresOnlyIfStatementsSlowDownInACrowd() {
        given.now("A", 400, 25, 0).onCpu = 9;
        assertThat(given.verdict().cause()).isNull();
        assertThat(given.verdict().findings().get(0).summary()).contains("cores to spare", "Ruled out: a starved JVM");
        given.holdsGrow = true;
        expect("slow-database", "A");
    }

    @Test
    void aServerWithCoresToSpareIsGivenMoreConnections() {
        given.now("A", 400, 25, 0).before("A", 40, 24).onCpu = 9;
        expect("pool-too-small", "A");
    }

    @Test
    void withoutTheServersWordItSaysWhatIsMissing() {
        given.now("A", 20, 500, 0).view = ServerView.PENDING;
        assertThat(given.verdict().cause()).isNull();
        assertThat(given.verdict().findings())
                .singleElement()
                .extracting(Finding::summary)
                .asString()
                .contains("lock waits cannot be told from slow statements");
        given.view = ServerView.UNREADABLE;
        assertThat(given.verdict().cause().summary()).contains("or with lock waits");
    }

    @Test
    void statementsThatNeverReachTheServerAreQueueingInAPooler() {
        given.now("A", 20, 500, 0).proxied = true;
        assertThat(given.verdict().findings()).extracting(Finding::id).containsExactly("pooler-queueing");
    }

    @Test
    void aSmallLeakDoesNotTakeTheBlameForAnOverload() {
        given.now("A", 360, 25, 0).holding(1, HoldState.LEAKED);
        assertThat(given.verdict().findings())
                .extracting(Finding::id)
                .containsExactly("pool-too-small", "connection-leak");
    }

    @Test
    void aRefusedProbeBesideAFullPoolIsNoIncident() {
        given.calm().now("A", 100, 25, 0).view =
                new ServerView(true, List.of(), 0, null, Refusal.SERVER_FULL, "full", null, given.at);
        assertThat(given.verdict().findings()).isEmpty();
        given.total = 4;
        given.unfilled = 3;
        expect("server-connections-exhausted", null);
    }

    @Test
    void theTrafficThatDrainsTheQueueIsNotBlamed() {
        Diagnostician diagnostician = new Diagnostician();
        given.now("Slow", 10, 1, 1000).verdict(diagnostician);
        Given draining = new Given().now("Innocent", 2000, 5, 0);
        draining.attemptsPerBorrow = 0.1;
        assertThat(draining.verdict(diagnostician).cause().culprit()).isEqualTo("Slow");
    }

    @Test
    void aLeakIsStillToldWhileAnotherCausesQueueDrains() {
        Diagnostician diagnostician = new Diagnostician();
        given.now("Slow", 9, 1, 1000).holding(1, HoldState.LEAKED).verdict(diagnostician);
        Given draining = new Given().now("Innocent", 1800, 5, 0).holding(1, HoldState.LEAKED);
        draining.attemptsPerBorrow = 0.1;
        Diagnostician.Verdict verdict = draining.verdict(diagnostician);
        assertThat(verdict.recovering()).isTrue();
        assertThat(verdict.findings()).extracting(Finding::id).containsExactly("work-while-holding", "connection-leak");
    }

    @Test
    void aRuleThatThrowsCostsOnlyItsFindingAndNothingIsBlamedInItsPlace() {
        given.now("A", 360, 25, 0).holding(1, HoldState.LEAKED);
        PoolFacts sound = given.facts();
        // The rule for open-in-view is the first to look at the application.
        PoolFacts broken = new PoolFacts(
                sound.name(),
                sound.address(),
                sound.pool(),
                sound.assessment(),
                sound.server(),
                sound.jvm(),
                null,
                null,
                Map.of(),
                Map.of(),
                sound.sizer());
        Faults faults = new Faults(fault -> {});
        Diagnostician.Verdict verdict = new Diagnostician().diagnose(broken, faults);
        assertThat(verdict.findings()).extracting(Finding::id).containsExactly("cause-undecided", "connection-leak");
        assertThat(faults.take("pool", null).orElseThrow().summary())
                .contains("rules for pool 'pool' (NullPointerException)");
    }

    @Test
    void aLargerPoolIsAdvisedOnlyWithinTheBudget() throws IOException {
        given.now("A", 400, 25, 0).largestThatFits = 14;
        Properties pasted = new Properties();
        pasted.load(new StringReader(given.verdict().cause().fix()));
        assertThat(pasted).containsExactly(entry("spring.datasource.hikari.maximum-pool-size", "14"));
        given.prefix = null;
        assertThat(given.verdict().cause().fix()).contains("setMaximumPoolSize(14)");
        given.largestThatFits = 8;
        assertThat(given.verdict().cause().fix()).doesNotContain("setMaximumPoolSize");
    }

    @Test
    void aPoolIsOversizedOnlyAfterADayAndWithItsPeak() {
        given.calm().now("A", 10, 5, 0).peakInUse = 2;
        given.observedSeconds = 86_399;
        assertThat(PoolOversized.find(given.facts(), given.verdict().size(), false))
                .isEmpty();
        given.observedSeconds = 86_400;
        assertThat(PoolOversized.find(given.facts(), given.verdict().size(), false)
                        .orElseThrow()
                        .summary())
                .contains("at most 2 in 24 hours; 4 would do");
        assertThat(given.verdict().size().recommendedSize()).isEqualTo(4);
    }

    @ParameterizedTest
    @CsvSource({"200, , 24", "700, , 27", "700, 20, 20"})
    void theFindingAndTheSizingGiveOneSize(int recordedRate, Integer fits, int size) {
        given.now("A", 400, 25, 0).largestThatFits = fits;
        given.trace = Traces.paced(2000, recordedRate, 0.025, 0, false);

        Diagnostician.Verdict verdict = given.verdict();

        assertThat(verdict.size().recommendedSize()).isEqualTo(size);
        assertThat(verdict.cause().summary()).endsWith("raise it to " + size + ".");
        assertThat(List.of(verdict.cause().fix(), verdict.size().sizing().fix()))
                .allMatch(fix -> fix.endsWith("maximum-pool-size=" + size));
    }

    @Test
    void aFindingWithNoStackNamesTheUnitOfWork() {
        given.sites.add(Given.usage(Site.UNKNOWN, "POST /pay", new Usage(10, 10, 10, 1, 9, 0, 0, 0)));

        assertThat(given.verdict().cause().work()).isEqualTo("POST /pay");
        assertThat(given.verdict().cause().summary()).contains("held by code in POST /pay");
    }

    @Test
    void whatLingersInTheAveragesIsNoNewCauseOnceTheQueueHasGone() {
        Diagnostician diagnostician = new Diagnostician();
        given.now("A", 20, 500, 0).lockWaits = 9;
        given.verdict(diagnostician);
        given.lockWaits = 0;
        given.waiting = 0;
        given.sinceFailure = 4;
        given.at += 5 * Given.SECOND;

        assertThat(given.verdict(diagnostician).cause().summary()).contains("recovering from lock-contention");
    }

    @Test
    void codeThatIsSlowOnlyBecauseTheJvmIsStarvedIsNotBlamed() {
        given.now("A", 50, 1, 199);
        expect("work-while-holding", "A");
        given.jvm = new JvmLoad(0.08, 0.5, 0, 1);
        expect("jvm-starved", null);
    }

    @ParameterizedTest
    @CsvSource({"16, 0.02, jvm-starved", "2, 0.02, work-while-holding", "2, 0.08, jvm-starved"})
    void holdersThatUseUpTheCpuThemselvesAreTheCause(int cores, double lateSeconds, String cause) {
        given.now("A", 50, 1, 199).jvm = new JvmLoad(lateSeconds, 0, 0, cores);
        assertThat(given.verdict().cause().id()).isEqualTo(cause);
    }

    @Test
    void codeThatOnlyWaitsForItsTurnIsNotBlamedWhileTheRestIsUnexplained() {
        given.now("A", 50, 10, 70).now("B", 60, 100, 0).view = ServerView.PENDING;
        expect("work-while-holding", "A");
        given.jvm = new JvmLoad(0.04, 0, 0, 2);
        assertThat(given.verdict().cause()).isNull();
    }

    @Test
    void aJvmThatIsBusyWithABacklogIsNoNewCause() {
        Diagnostician diagnostician = new Diagnostician();
        given.now("A", 20, 500, 0).lockWaits = 9;
        given.verdict(diagnostician);
        Given draining = new Given().now("Innocent", 50, 1, 199);
        draining.jvm = new JvmLoad(0.08, 0.5, 0, 1);
        draining.attemptsPerBorrow = 0.1;

        assertThat(draining.verdict(diagnostician).findings())
                .extracting(Finding::id)
                .containsExactly("lock-contention");

        draining.attemptsPerBorrow = 1.5;
        assertThat(draining.verdict(diagnostician).cause().id()).isEqualTo("jvm-starved");
    }

    @ParameterizedTest
    @CsvSource({"0.1, borrow-flood", "1.5, cause-undecided", "8, borrow-flood"})
    void aNewJobsStatementsAreNotSlowWhereverALookCatchesItsArrival(double attemptsPerBorrow, String finding) {
        given.waiting = 700;
        given.fastestGrowth = 650;
        given.attemptsPerBorrow = attemptsPerBorrow;
        given.job("A", 90, 111, 700).before("Other", 10, 2);

        assertThat(given.verdict().findings()).extracting(Finding::id).containsExactly(finding);
    }

    @Test
    void theFirstRefusalsOfASurgeAreNoSmallPool() {
        given.now("A", 400, 25, 0).sinceFailure = 0;
        given.work.add(new WorkUsage("GET /A", given.sites.getFirst().usage(), true, 3));
        given.waitingShare = 0.2;
        assertThat(given.verdict().cause()).isNull();

        given.waitingShare = 1;
        expect("pool-too-small", "A");
    }
}
