/** The background loop that builds the report, probes servers and keeps the incident history. */
@NullMarked
package io.github.poolguard.report;

import org.jspecify.annotations.NullMarked;
