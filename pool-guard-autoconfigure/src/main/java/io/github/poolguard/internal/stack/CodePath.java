package io.github.poolguard.internal.stack;

import java.util.List;

/**
 * The application's own frames of one stack, outermost first.
 *
 * @param listener whether the thread is one that a message listener container keeps for itself
 */
public record CodePath(List<Frame> frames, Site site, boolean listener) {

    /** A line of 0 marks a method that its proxy is still entering. */
    public record Frame(String type, String method, String file, int line) {

        boolean sameMethod(Frame other) {
            return type.equals(other.type) && method.equals(other.method);
        }

        @Override
        public String toString() {
            return type + "." + method + "(" + file + (line > 0 ? ":" + line : "") + ")";
        }
    }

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
        if (now.frames.get(shared).line() < frames.get(shared).line()) {
            return Progress.AGAIN;
        }
        return shared == frames.size() - 1 ? Progress.INSIDE : Progress.LATER;
    }
}
