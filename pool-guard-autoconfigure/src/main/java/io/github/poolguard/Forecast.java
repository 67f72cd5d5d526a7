package io.github.poolguard;

/** When a pool will be full if things go on as they are. */
public record Forecast(double secondsToExhaustion, Basis basis) {

    /** What is filling the pool. */
    public enum Basis {
        TREND,
        LEAK
    }
}
