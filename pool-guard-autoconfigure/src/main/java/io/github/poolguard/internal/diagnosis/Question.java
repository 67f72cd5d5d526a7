package io.github.poolguard.internal.diagnosis;

/** What is asked of a pool in trouble, in order. A later one counts only once the earlier ones are answered with yes. */
public enum Question {
    /** Is the JVM running freely? */
    JVM,
    /** Can the pool supply working connections? */
    SUPPLY,
    /** Are they coming back? */
    PROGRESS,
    /** Are holds as long as they were? */
    HOLDS,
    /** Is demand as it was? */
    DEMAND
}
