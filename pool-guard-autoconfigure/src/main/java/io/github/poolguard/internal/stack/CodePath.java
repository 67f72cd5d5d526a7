package io.github.poolguard.internal.stack;

import java.util.List;

/**
 * The application's own frames of one stack, outermost first.
 *
 * @param listener whether the thread is one that a message listener container keeps for itself
 * @param underTransaction the index of the outermost frame that runs in a transaction of Spring's; -1 if none does
 */
public record CodePath(List<Frame> frames, Site site, boolean listener, int underTransaction) {

    /** Where a thread is, relative to a borrow that it made earlier. */
    public enum Progress {
        /** Still inside the method that borrowed. */
        INSIDE,
        /** That method has returned, and its caller has gone on to a later line. */
        LATER,
        /** At the very same place. */
        SAME,
        /** At an earlier place, so the code has come round again. */
        AGAIN,
        /** In another task, or in none. */
        ELSEWHERE
    }

    public Progress progressOf(CodePath now) {
        int shared = 0;
        while (shared < frames.size()
                && shared < now.frames.size()
                && frames.get(shared).equals(now.frames.get(shared))) {
            shared++;
        }
        if (shared == frames.size()) {
            return shared == now.frames.size() ? Progress.SAME : Progress.INSIDE;
        }
        if (shared == now.frames.size() || !frames.get(shared).sameMethod(now.frames.get(shared))) {
            return shared == 0 ? Progress.ELSEWHERE : Progress.AGAIN;
        }
        if (now.frames.get(shared).isBefore(frames.get(shared))) {
            return Progress.AGAIN;
        }
        return shared == frames.size() - 1 ? Progress.INSIDE : Progress.LATER;
    }

    /** The innermost frame, for a stack that is that of the borrow. */
    public Place place() {
        return new Place(frames, frames.size() - 1);
    }

    /** For a holder whose borrow shows no code: the method that began its transaction, or else the innermost. */
    public Place likelyPlace() {
        return underTransaction < 0 ? place() : new Place(frames, underTransaction);
    }

    /** Finds, in a later stack of the same thread, the line that the method which holds this connection has come to. */
    public Place placeIn(CodePath now) {
        int holder = -1;
        while (holder + 1 < Math.min(frames.size(), now.frames.size())
                && frames.get(holder + 1).sameMethod(now.frames.get(holder + 1))) {
            holder++;
        }
        if (holder < 0) {
            return now.likelyPlace();
        }
        while (holder + 1 < now.frames.size() && runsFor(now.frames.get(holder), now.frames.get(holder + 1), holder)) {
            holder++;
        }
        return new Place(now.frames, holder);
    }

    /** Whether the callee is what the connection is held for: a callback, or the method behind an interface proxy. */
    private boolean runsFor(Frame caller, Frame callee, int index) {
        return callee.kind() == Frame.Kind.LAMBDA
                || caller.kind() == Frame.Kind.PROXY
                || (index == frames.size() - 1
                        && String.valueOf(site.repositoryMethod()).endsWith("." + callee.method()));
    }
}
