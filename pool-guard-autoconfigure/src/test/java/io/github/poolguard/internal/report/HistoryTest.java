package io.github.poolguard.internal.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.poolguard.PoolDetail;
import io.github.poolguard.internal.diagnosis.Given;
import org.junit.jupiter.api.Test;

class HistoryTest {

    @Test
    void neverShowsMoreConnectionsBusyThanThereAre() {
        History history = new History();
        history.add(0, new Given().now("A", 600, 25, 0).snapshot());
        assertThat(history.points()).extracting(PoolDetail.Point::busy).containsExactly(10.0);
    }
}
