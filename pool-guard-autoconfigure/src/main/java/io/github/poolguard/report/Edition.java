package io.github.poolguard.report;

import io.github.poolguard.Report;
import java.util.Map;

/**
 * One report, with what is needed to go deeper into it. Immutable.
 *
 * @param serversTried whether the probe has been to every server once
 *
 */
record Edition(Report report, Map<String, PoolState> pools, boolean serversTried, Budgets budgets) {}
