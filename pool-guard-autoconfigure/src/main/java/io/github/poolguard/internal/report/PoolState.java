package io.github.poolguard.internal.report;

import io.github.poolguard.Finding;
import io.github.poolguard.PoolReport;
import io.github.poolguard.internal.diagnosis.PoolFacts;
import io.github.poolguard.internal.sizing.SizeAdvice;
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

    Incidents.Moment moment() {
        PoolSnapshot pool = facts.pool();
        return new Incidents.Moment(
                facts.name(),
                report.risk(),
                Math.max(report.waiting(), pool.latest().peakWaiting()),
                pool.pressure().failures(),
                cause,
                recovering,
                findings);
    }
}
