package io.github.poolguard.report;

import io.github.poolguard.Report;
import java.util.Map;

/** One report, with what is needed to go deeper into it. Immutable. */
record Edition(Report report, Map<String, PoolState> pools) {}
