package io.github.poolguard.internal.tracking;

/** The stack of one borrow, left in the JVM's compact form until the sampler needs its frames. Never thrown. */
@SuppressWarnings("serial")
final class BorrowStack extends Throwable {

    /** How many borrows it stands for; 0 if it was taken outside the statistical sample. */
    final float weight;

    /** Whether it is the first from a thread that nothing has marked, and so may show a listener. */
    boolean firstOfThread;

    /** Noted at the borrow, as a short hold is over before the sampler could ask. */
    long backendId;

    BorrowStack(float weight) {
        super(null, null, false, true);
        this.weight = weight;
    }
}
