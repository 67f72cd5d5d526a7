package io.github.poolguard;

import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A what-if on a pool's recorded traffic or, with a rate and a hold, a calculation that needs no traffic. Every part may be
 * left out; {@link #builder()} is the easiest way to give some.
 *
 * @param load a factor on the rate
 * @param rate the borrows per second of each replica, over all shards
 */
public record PlanRequest(
        @Nullable String pool,
        @Nullable Integer poolSize,
        @Nullable Double load,
        @Nullable Double rate,
        @Nullable Duration hold,
        @Nullable Integer replicas,
        @Nullable Integer shards,
        @Nullable Integer maxConnections) {

    private static final Map<String, String> ACCEPTED = Map.of(
            "pool", "the name of a pool in the report",
            "poolSize", "a whole number from 1 to 100000",
            "load", "a factor from 0.01 to 100",
            "rate", "borrows per second for each replica, from 0.001 to 1000000",
            "hold", "a duration such as 25ms, from 1us to 1h",
            "replicas", "a whole number from 1 to 100000",
            "shards", "a whole number from 1 to 10000",
            "maxConnections", "a whole number from 1 to 1000000");

    /** Checks each part against its limits. */
    public PlanRequest {
        check("poolSize", poolSize, 1, 100_000);
        check("load", load, 0.01, 100);
        check("rate", rate, 0.001, 1_000_000);
        check("hold", hold == null ? null : (double) hold.getSeconds() + hold.getNano() / 1e9, 1e-6, 3600);
        check("replicas", replicas, 1, 100_000);
        check("shards", shards, 1, 10_000);
        check("maxConnections", maxConnections, 1, 1_000_000);
        if (rate == null && (hold != null || shards != null)) {
            throw new Invalid("rate");
        }
        if (rate != null && hold == null) {
            throw new Invalid("hold");
        }
    }

    private static void check(String parameter, @Nullable Number value, double least, double most) {
        if (value != null && !(value.doubleValue() >= least && value.doubleValue() <= most)) {
            throw new Invalid(parameter);
        }
    }

    /** Starts a request with every part left out. */
    public static Builder builder() {
        return new Builder();
    }

    /** Builds a request. Unlike the constructor, it stays the same when later versions add parts. */
    public static final class Builder {

        private @Nullable String pool;
        private @Nullable Integer poolSize;
        private @Nullable Double load;
        private @Nullable Double rate;
        private @Nullable Duration hold;
        private @Nullable Integer replicas;
        private @Nullable Integer shards;
        private @Nullable Integer maxConnections;

        private Builder() {}

        /** The name of a pool in the report; not needed if there is only one. */
        public Builder pool(String pool) {
            this.pool = pool;
            return this;
        }

        /** The size to try. */
        public Builder poolSize(int poolSize) {
            this.poolSize = poolSize;
            return this;
        }

        /** A factor on the rate. */
        public Builder load(double load) {
            this.load = load;
            return this;
        }

        /** The borrows per second of each replica, over all shards. Needs a hold. */
        public Builder rate(double rate) {
            this.rate = rate;
            return this;
        }

        /** The mean time for which a connection is kept. Needs a rate. */
        public Builder hold(Duration hold) {
            this.hold = hold;
            return this;
        }

        /** The replicas to budget for. */
        public Builder replicas(int replicas) {
            this.replicas = replicas;
            return this;
        }

        /** The shards that share the rate. */
        public Builder shards(int shards) {
            this.shards = shards;
            return this;
        }

        /** The server's limit. */
        public Builder maxConnections(int maxConnections) {
            this.maxConnections = maxConnections;
            return this;
        }

        /**
         * Returns the request.
         *
         * @throws Invalid if a part is beyond its limits, or lacks another that it needs
         */
        public PlanRequest build() {
            return new PlanRequest(pool, poolSize, load, rate, hold, replicas, shards, maxConnections);
        }
    }

    /** A part is missing, malformed or beyond its limits. */
    @SuppressWarnings("serial")
    public static final class Invalid extends IllegalArgumentException {

        private final String parameter;

        /** Says what the parameter accepts. */
        public Invalid(String parameter) {
            this(parameter, "must be " + ACCEPTED.get(parameter));
        }

        public Invalid(String parameter, String problem) {
            super(parameter + " " + problem + ".");
            this.parameter = parameter;
        }

        public String parameter() {
            return parameter;
        }
    }
}
