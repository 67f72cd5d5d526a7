package io.github.poolguard.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.github.poolguard.Finding;
import io.github.poolguard.tracking.Custody;
import io.github.poolguard.tracking.Refusal;
import io.github.poolguard.tracking.SiteUsage;
import io.github.poolguard.tracking.Usage;
import java.io.IOException;
import java.io.StringReader;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DiagnosticianTest {

    private final Given given = new Given();

    private void expect(String cause, String culprit) {
        assertThat(given.verdict().cause())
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
    void aShiftInTheMixIsNoSlowDown() {
        given.now("Heavier", 400, 25, 0).before("Light", 100, 1);
        expect("pool-too-small", "Heavier");
    }

    @Test
    void manyQuickStatementsAreNPlusOneEvenIfMappingThemTakesLonger() {
        given.sites.add(new SiteUsage(Given.site("A"), new Usage(50, 50_000, 10, 3, 7, 0, 0, 0), Map.of(), Map.of()));
        expect("slow-database", "A");
        assertThat(given.verdict().cause().evidence()).containsEntry("kind", "more statements per borrow");
    }

    @Test
    void lockWaitsAreNotSlowStatements() {
        given.now("A", 20, 500, 0).lockWaits = 9;
        assertThat(given.verdict().findings()).extracting(Finding::id).containsExactly("lock-contention");
    }

    @Test
    void aServerThatIsComputingIsNotGivenMoreConnections() {
        given.now("A", 400, 25, 0).onCpu = 9;
        expect("slow-database", "A");
    }

    @Test
    void withoutTheServersWordItSaysWhatIsMissing() {
        given.now("A", 20, 500, 0).sight = ServerSight.PENDING;
        assertThat(given.verdict().cause()).isNull();
        assertThat(given.verdict().findings())
                .singleElement()
                .extracting(Finding::summary)
                .asString()
                .contains("lock waits cannot be told from slow statements");
        given.sight = ServerSight.UNREADABLE;
        assertThat(given.verdict().cause().summary()).contains("or with lock waits");
    }

    @Test
    void statementsThatNeverReachTheServerAreQueueingInAPooler() {
        given.now("A", 20, 500, 0).proxied = true;
        assertThat(given.verdict().findings()).extracting(Finding::id).containsExactly("pooler-queueing");
    }

    @Test
    void aSmallLeakDoesNotTakeTheBlameForAnOverload() {
        given.now("A", 360, 25, 0).holding(1, Custody.LEAKED);
        assertThat(given.verdict().findings())
                .extracting(Finding::id)
                .containsExactly("pool-too-small", "connection-leak");
    }

    @Test
    void aRefusedProbeBesideAFullPoolIsNoIncident() {
        given.calm().now("A", 100, 25, 0).sight =
                new ServerSight(true, null, 0, null, Refusal.SERVER_FULL, "full", given.at);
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
    void aRuleThatThrowsCostsOnlyItsFindingAndNothingIsBlamedInItsPlace() {
        given.now("A", 360, 25, 0).holding(1, Custody.LEAKED);
        Case sound = given.facts();
        // The rule for open-in-view is the first to look at the application.
        Case broken = new Case(
                sound.name(),
                sound.address(),
                sound.pool(),
                sound.assessment(),
                sound.server(),
                null,
                null,
                Map.of(),
                null,
                0.65);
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
        PoolOversized oversized = new PoolOversized();
        Case facts = given.calm().now("A", 10, 5, 0).facts();
        oversized.observe(2);
        assertThat(IntStream.range(1, 86_400).mapToObj(second -> oversized.find(facts, false)))
                .allMatch(Optional::isEmpty);
        assertThat(oversized.find(facts, false).orElseThrow().summary()).contains("at most 2 in 24 hours; 4 would do");
    }
}
