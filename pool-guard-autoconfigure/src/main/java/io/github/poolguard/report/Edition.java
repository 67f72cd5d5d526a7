package io.github.poolguard.report;

import io.github.poolguard.Finding;
import io.github.poolguard.Report;
import java.util.List;
import java.util.Map;

/**
 * One report, with what is needed to go deeper into it. Immutable.
 *
 * @param serversTried whether the probe has been to every server once
 * @param fatal the exceeded budgets that are set to stop start-up
 */
record Edition(Report report, Map<String, PoolState> pools, boolean serversTried, List<Finding> fatal) {}
