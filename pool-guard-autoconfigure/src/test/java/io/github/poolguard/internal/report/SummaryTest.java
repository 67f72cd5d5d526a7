package io.github.poolguard.internal.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.poolguard.Finding;
import io.github.poolguard.PoolReport;
import io.github.poolguard.Risk;
import io.github.poolguard.internal.diagnosis.Findings;
import io.github.poolguard.internal.diagnosis.Given;
import io.github.poolguard.internal.diagnosis.PoolFacts;
import io.github.poolguard.internal.diagnosis.cause.Diagnostician;
import io.github.poolguard.internal.snapshot.HoldState;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SummaryTest {

    private static String summary(Given given) {
        PoolFacts facts = given.now("A", 100, 25, 0).facts();
        return Summary.of(
                facts.assessment().risk(),
                List.of(),
                List.of(new PoolState(facts, null, List.of(), null, false, null, null)));
    }

    @Test
    void aQueueThatHasOnlyJustFormedIsNotCalledCalm() {
        Given beginning = new Given();
        beginning.waitingShare = 0.3;
        assertThat(summary(beginning)).startsWith("Borrowers have begun to wait for pool 'pool'");
        assertThat(summary(new Given().calm())).startsWith("No pool is short");
    }

    @Test
    void aLiveLeakComesBeforeAWorseStandingWarning() {
        Given leaking = new Given().calm().now("A", 100, 25, 0).holding(1, HoldState.LEAKED);
        Diagnostician.Verdict verdict = leaking.verdict();
        Finding budget = Findings.of("budget-exceeded", null, null, "Too many.", Map.of());
        PoolReport pool = new PoolReport(
                null,
                Risk.ELEVATED,
                null,
                10,
                1,
                9,
                0,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null);
        assertThat(Summary.of(
                        Risk.ELEVATED,
                        List.of(budget, verdict.cause()),
                        List.of(new PoolState(
                                leaking.facts(), pool, verdict.findings(), verdict.cause(), false, null, null))))
                .isEqualTo(verdict.cause().summary());
    }
}
