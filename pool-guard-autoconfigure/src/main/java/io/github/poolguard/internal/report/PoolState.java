package io.github.poolguard.internal.report;

import io.github.poolguard.Finding;
import io.github.poolguard.PoolReport;
import io.github.poolguard.internal.diagnosis.PoolFacts;
import io.github.poolguard.internal.sizing.SizeAdvice;
import io.github.poolguard.internal.snapshot.LoadLevel;
import io.github.poolguard.internal.snapshot.PoolSnapshot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One pool's part of a report. */
record PoolState(
        PoolFacts facts,
        PoolReport report,
        List<Finding> findings,
        @Nullable Finding cause,
        boolean recovering,
        @Nullable SizeAdvice advice,
        History history) {

    Moment moment() {
        PoolSnapshot pool = facts.pool();
        return new Moment(
                facts.name(),
                report.risk(),
                Math.max(report.waiting(), pool.latest().peakWaiting()),
                pool.pressure().failures(),
                facts.assessment().load().atLeast(LoadLevel.WAITING)
                        || (report.idle() == 0 && report.active() >= facts.size() && pool.capacity() > 0),
                cause,
                recovering,
                findings);
    }
}
