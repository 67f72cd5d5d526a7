package io.github.poolguard.internal.sizing;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.poolguard.internal.diagnosis.FindingKind;
import io.github.poolguard.internal.diagnosis.Given;
import io.github.poolguard.internal.snapshot.Recording;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PoolSizerTest {

    @Test
    void anIncidentsHoldsAreDroppedOnceAllIsWellWhateverCameBetween() {
        List<Long> replayedSince = new ArrayList<>();
        PoolSizer sizer = new PoolSizer(
                since -> {
                    replayedSince.add(since);
                    return Recording.NONE;
                },
                Duration.ofSeconds(60),
                new SizeAdvisor(0.05, 0.65));
        Given given = new Given().now("A", 100, 25, 0);
        for (Trouble trouble :
                List.of(FindingKind.LOCK_CONTENTION.trouble(), FindingKind.POOL_TOO_SMALL.trouble(), Trouble.NONE)) {
            sizer.of(given.toSize(), new PoolSizer.Allowance()).advise(trouble);
        }
        assertThat(replayedSince).containsExactly(0L, 0L, given.at);
    }
}
