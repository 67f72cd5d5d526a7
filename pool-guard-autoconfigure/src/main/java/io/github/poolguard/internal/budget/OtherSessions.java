package io.github.poolguard.internal.budget;

import io.github.poolguard.internal.database.ServerReading;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The sessions under one limit, from which those that are accounted for are taken away, each once. Not thread-safe. */
final class OtherSessions {

    private final List<ServerReading.Clients> kinds;
    private final long[] left;

    OtherSessions(List<ServerReading.Clients> kinds) {
        this.kinds = kinds;
        this.left = kinds.stream().mapToLong(ServerReading.Clients::count).toArray();
    }

    /** Takes away at most so many of those that pass the test. */
    OtherSessions less(long most, Predicate<ServerReading.Clients> which) {
        long due = most;
        for (int i = 0; i < left.length && due > 0; i++) {
            long taken = which.test(kinds.get(i)) ? Math.min(due, left[i]) : 0;
            left[i] -= taken;
            due -= taken;
        }
        return this;
    }

    /** A client with a role or database accounts only for sessions that can be its own, and so has the first pick. */
    OtherSessions lessDeclared(List<Fleet.OtherClient> declared) {
        declared.stream()
                .sorted(Comparator.comparing((Fleet.OtherClient client) -> client.role() == null)
                        .thenComparing(client -> client.database() == null))
                .forEach(client -> less(
                        client.connections(),
                        each -> mayBe(each.role(), client.role()) && mayBe(each.database(), client.database())));
        return this;
    }

    private static boolean mayBe(String seen, @Nullable String declared) {
        return declared == null || seen.isEmpty() || seen.equals(declared);
    }

    long count() {
        return Arrays.stream(left).sum();
    }
}
