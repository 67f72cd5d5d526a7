package io.github.poolguard;

/** How urgent a finding is, mildest first. */
public enum Severity {
    INFO,
    WARNING,
    CRITICAL
}
