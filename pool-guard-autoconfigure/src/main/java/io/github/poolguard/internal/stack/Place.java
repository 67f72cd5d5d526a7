package io.github.poolguard.internal.stack;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where the time of a hold goes.
 *
 * @param frames the application's, outermost first
 * @param holder the index of the frame to edit; -1 if there are none
 */
public record Place(List<Frame> frames, int holder) {

    public static final Place NOWHERE = new Place(List.of(), -1);

    /** As many as a person reads at a glance. */
    private static final int MAX_PATH = 8;

    public @Nullable String culprit() {
        return holder < 0 ? null : frames.get(holder).toString();
    }

    /** The frames to show. Of too many, the entry point, the culprit and the innermost are kept. */
    public List<String> path() {
        List<Frame> shown = new ArrayList<>(frames);
        for (int i = 1, next = 1; shown.size() > MAX_PATH; next++) {
            if (next == holder) {
                i++;
            } else {
                shown.remove(i);
            }
        }
        return shown.stream().map(Frame::toString).distinct().toList();
    }

    /** The frame to edit, and those that it has called. */
    public List<Frame> fromHolder() {
        return frames.subList(Math.max(0, holder), frames.size());
    }
}
