package io.github.poolguard.internal.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.poolguard.internal.diagnosis.Given;
import io.github.poolguard.internal.diagnosis.PoolFacts;
import java.util.List;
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
}
