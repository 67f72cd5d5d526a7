package io.github.poolguard;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * How a pool's recommended size was found.
 *
 * @param borrows how much traffic it rests on, over {@code seconds}
 * @param presentSize what the present traffic needs
 * @param peakSize the most that was needed in the last 24 hours, at {@code peakTime}
 * @param largestSizeThatFits by the connection budget
 * @param observedWaiting the share of borrows that queued for over 1 ms
 * @param replayedWaiting the same in a replay at the present size, as a check on the method
 * @param shortenHoldsToMillis present when the advice is to shorten holds instead of growing the pool
 * @param fix what to paste, when the size should change
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Sizing(
        Method method,
        int borrows,
        double seconds,
        int presentSize,
        @Nullable Integer peakSize,
        @Nullable String peakTime,
        @Nullable Integer largestSizeThatFits,
        @Nullable Double observedWaiting,
        @Nullable Double replayedWaiting,
        @Nullable Double shortenHoldsToMillis,
        String advice,
        @Nullable String fix) {

    /** The model behind a size or a wait. */
    public enum Method {
        REPLAY,
        LITTLES_LAW,
        ERLANG_C
    }
}
