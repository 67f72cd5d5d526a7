package io.github.poolguard.internal.gate;

import io.github.poolguard.internal.support.Words;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The offences that have failed no test, for one list at the end of the run. Thread-safe. */
final class Baseline {

    private static final Map<String, String> BY_ENTRY = new TreeMap<>();

    private Baseline() {}

    static synchronized void add(Offence offence, String test) {
        BY_ENTRY.putIfAbsent(
                offence.entry(),
                Words.oneLine("In " + test + ": " + offence.finding().summary()));
    }

    /** A properties file, or nothing if there has been no offence since the last call. */
    static synchronized Optional<String> take() {
        if (BY_ENTRY.isEmpty()) {
            return Optional.empty();
        }
        String list = "# Pool Guard found " + Words.count(BY_ENTRY.size(), "way")
                + " to empty a pool that failed no test.\n"
                + BY_ENTRY.values().stream().map(line -> "# " + line + "\n").collect(Collectors.joining())
                + "# To accept them, add these to any that poolguard.ignore has:\npoolguard.ignore=\\\n  "
                + String.join(",\\\n  ", BY_ENTRY.keySet());
        BY_ENTRY.clear();
        return Optional.of(list);
    }
}
