package io.github.poolguard.internal.protection;

/** What becomes of a borrower. */
enum Decision {
    ADMITTED(""),

    /** Protection stands aside, and leaves it to Hikari. */
    PASSED(""),
    WOULD_WAIT("it would have had to wait too long"),
    TOO_MANY_THREADS("its slow holds have left half of the request threads waiting"),
    DEADLOCK("it already holds one, and every other holder is waiting for a further one too"),
    WAITED("none came free in time");

    /** Completes "refused ... because". */
    final String reason;

    Decision(String reason) {
        this.reason = reason;
    }
}
