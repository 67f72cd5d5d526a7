package io.github.poolguard.internal.gate;

import io.github.poolguard.Finding;
import io.github.poolguard.internal.actuate.FindingText;
import java.util.List;
import java.util.Objects;

/**
 * One thing that a test's work did which would empty a pool.
 *
 * @param held the connection that was leaked, or was in hand
 * @param fails whether it is to fail the test, and not only be listed
 */
record Offence(Finding finding, Held held, List<StackTraceElement> stack, boolean fails) {

    /** As {@code poolguard.ignore} takes it. */
    String entry() {
        return finding.id() + ":" + Objects.requireNonNullElse(finding.culpritMethod(), finding.pool());
    }

    /** A loop offends again at the same line, with the same connection or the next. */
    boolean repeats(Offence other) {
        return finding.id().equals(other.finding.id())
                && Objects.equals(finding.culprit(), other.finding.culprit())
                && (held.equals(other.held) || !other.held.isOpen());
    }

    String explanation() {
        return finding.id() + ": " + finding.summary() + FindingText.details(finding)
                + "\n    To accept it: poolguard.ignore=" + entry();
    }
}
