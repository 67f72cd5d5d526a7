package io.github.poolguard.internal.snapshot;

/**
 * A copy of a pool's latest borrows, which belongs to whoever asked for it.
 *
 * @param permanent the connections that were taken throughout
 */
public record Recording(Columns columns, int permanent) {

    public static final Recording NONE = new Recording(new Columns(0), 0);

    /** Seconds, in order of arrival. The hold of a borrow that got no connection is NaN. */
    public static final class Columns {

        public final double[] arrivals;
        public final float[] waits;
        public final float[] holds;

        /** Whether the borrower went on to take a further connection. */
        public final boolean[] outer;

        public Columns(int length) {
            arrivals = new double[length];
            waits = new float[length];
            holds = new float[length];
            outer = new boolean[length];
        }
    }
}
