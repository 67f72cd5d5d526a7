/** The background loop that builds the report and keeps the incidents. */
@NullMarked
package io.github.poolguard.internal.report;

import org.jspecify.annotations.NullMarked;
