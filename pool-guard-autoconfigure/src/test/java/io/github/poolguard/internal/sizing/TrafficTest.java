package io.github.poolguard.internal.sizing;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.poolguard.LittlesLaw;
import org.junit.jupiter.api.Test;

class TrafficTest {

    @Test
    void fourHundredBorrowsOfTwentyFiveMillisecondsNeedSixteen() {
        assertThat(new Traffic(60, 24_000, 24_000, 600, 0, 0, false).littlesLaw(20, 0.65, true))
                .isEqualTo(new LittlesLaw(400.0, 25.0, 10, 0.5, 10, false, 16, 60.0));
    }

    @Test
    void demandCountsAttemptsThatGotNoConnection() {
        assertThat(new Traffic(10, 6000, 2000, 50, 0, 0, false).demand()).isEqualTo(15);
    }

    @Test
    void leaksAddToDemandButNotToTheMeanHold() {
        LittlesLaw law = new Traffic(10, 1000, 1000, 10, 60, 10, false).littlesLaw(10, 0.65, true);
        assertThat(law)
                .extracting(LittlesLaw::meanHoldMillis, LittlesLaw::busyConnections, LittlesLaw::demand)
                .containsExactly(10.0, 8.0, 7.0);
    }

    @Test
    void anExactFitIsNotRoundedUp() {
        assertThat(Traffic.requiredSize(6.5, 0.65)).isEqualTo(10);
        assertThat(Traffic.requiredSize(2.1, 0.7)).isEqualTo(3);
    }
}
