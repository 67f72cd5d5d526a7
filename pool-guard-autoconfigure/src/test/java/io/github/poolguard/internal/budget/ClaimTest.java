package io.github.poolguard.internal.budget;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.poolguard.Budget;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClaimTest {

    private static final Surge QUARTER = new Surge(25, true);

    private static Claim claim(Integer maximum, int perReplica, int others, Integer observed) {
        return new Claim(
                "db:5432",
                Budget.Scope.SERVER,
                null,
                new Claim.Limit(null, maximum, 3, null, null, null),
                perReplica,
                others,
                0,
                List.of("dataSource"),
                1,
                new Claim.Seen(observed == null ? null : new Budget.ObservedReplicas(observed, true), 0, null, false));
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            # limit, size, others, configured, observed -> status, source, required, rollout, maxReplicas, maxPerReplica
            100, 20,  0, 12,  , EXCEEDED,                CONFIGURED, 240, 300, 3, 6
            100, 20,  0,  4,  , EXCEEDED_DURING_ROLLOUT, CONFIGURED,  80, 100, 3, 19
            100, 20, 17,  3,  , FITS,                    CONFIGURED,  77,  97, 3, 20
            100, 20,  0,   ,  , UNKNOWN,                 UNKNOWN,       ,    , 3,
            100, 98,  0,   ,  , EXCEEDED,                OBSERVED,    98, 196, 0, 48
            100, 20,  0,   , 2, UNKNOWN,                 OBSERVED,    40,  60, 3, 32
            100, 20,  0,   , 5, EXCEEDED,                OBSERVED,   100, 140, 3, 13
            100, 20,  0,  2, 3, FITS,                    CONFIGURED,  40,  60, 3, 32
            100, 20,  0,  2, 4, UNKNOWN,                 OBSERVED,    80, 100, 3, 19
               , 20,  0, 12,  , UNKNOWN,                 CONFIGURED, 240, 300,  ,
            """)
    void judges(
            Integer limit,
            int size,
            int others,
            Integer configured,
            Integer observed,
            Budget.Status status,
            Budget.ReplicasSource source,
            Long required,
            Long rollout,
            Integer maxReplicas,
            Integer maxPerReplica) {
        assertThat(claim(limit, size, others, observed).judge(configured, QUARTER))
                .extracting(
                        Budget::status,
                        Budget::replicasSource,
                        Budget::required,
                        Budget::requiredDuringRollout,
                        Budget::maxReplicas,
                        Budget::maxPerReplica)
                .containsExactly(status, source, required, rollout, maxReplicas, maxPerReplica);
    }

    @Test
    void theMaximaAreTheLargestThatFit() {
        Random random = new Random(1);
        for (int i = 0; i < 5000; i++) {
            int limit = 4 + random.nextInt(2000);
            int size = 1 + random.nextInt(60);
            int others = random.nextInt(limit - 3);
            int replicas = 1 + random.nextInt(40);
            Surge surge =
                    random.nextBoolean() ? new Surge(random.nextInt(120), true) : new Surge(random.nextInt(5), false);
            Budget budget = claim(limit, size, others, null).judge(replicas, surge);
            assertThat(claim(limit, budget.maxPerReplica(), others, null)
                            .judge(replicas, surge)
                            .status())
                    .isEqualTo(Budget.Status.FITS);
            assertThat(claim(limit, budget.maxPerReplica() + 1, others, null)
                            .judge(replicas, surge)
                            .status())
                    .isNotEqualTo(Budget.Status.FITS);
            assertThat(claim(limit, size, others, null)
                            .judge(budget.maxReplicas() + 1, surge)
                            .status())
                    .isNotEqualTo(Budget.Status.FITS);
            if (budget.maxReplicas() > 0) {
                assertThat(claim(limit, size, others, null)
                                .judge(budget.maxReplicas(), surge)
                                .status())
                        .isEqualTo(Budget.Status.FITS);
            }
        }
    }
}
