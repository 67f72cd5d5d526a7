package io.github.poolguard.internal.report;

import io.github.poolguard.Finding;
import io.github.poolguard.PoolReport;
import io.github.poolguard.Report;
import io.github.poolguard.Risk;
import io.github.poolguard.internal.diagnosis.Faults;
import io.github.poolguard.internal.snapshot.Gauges;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is reported in place of a verdict that Pool Guard cannot stand behind. */
final class UnknownReports {

    private UnknownReports() {}

    /** The same figures, without the verdict. */
    static PoolReport pool(PoolReport last) {
        return new PoolReport(
                last.server(),
                Risk.UNKNOWN,
                null,
                last.maximumPoolSize(),
                last.active(),
                last.idle(),
                last.waiting(),
                last.timeouts(),
                last.leaked(),
                last.heldOnPurpose(),
                last.oldestHoldSeconds(),
                last.littlesLaw(),
                null,
                null,
                null,
                null,
                last.note(),
                last.protection());
    }

    /** A pool that could not be examined. Its size is 0 if not even Hikari's gauges could be read. */
    static PoolReport pool(Gauges gauges) {
        return new PoolReport(
                null,
                Risk.UNKNOWN,
                null,
                gauges.maximum(),
                gauges.active(),
                gauges.idle(),
                gauges.waiting(),
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                "This pool could not be examined; see the guard-fault finding.",
                null);
    }

    static Report stale(Report last, long seconds, @Nullable Throwable lastFault) {
        Finding fault = Faults.stale(seconds, last.risk(), lastFault);
        Map<String, PoolReport> pools = new LinkedHashMap<>();
        last.pools().forEach((name, pool) -> pools.put(name, pool(pool)));
        return new Report(
                Risk.UNKNOWN,
                fault.summary(),
                last.time(),
                last.since(),
                seconds,
                Stream.concat(Stream.of(fault), last.findings().stream()).toList(),
                Collections.unmodifiableMap(pools),
                last.budgets(),
                last.shards(),
                last.incidents());
    }
}
