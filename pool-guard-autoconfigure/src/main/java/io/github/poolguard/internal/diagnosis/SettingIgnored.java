package io.github.poolguard.internal.diagnosis;

import io.github.poolguard.Finding;
import io.github.poolguard.Severity;
import io.github.poolguard.internal.pool.HikariSettings;
import io.github.poolguard.internal.support.SafeText;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A setting that was asked for is not the one in force. */
public final class SettingIgnored {

    /** Bounds the sentence. */
    private static final int MOST_NAMES = 50;

    private static final String BOOT_PREFIX = "spring.datasource.hikari";

    private static final Map<String, String> RULES = Map.of(
            HikariSettings.MAX_LIFETIME, "max-lifetime must be 0 or at least 30000 ms",
            HikariSettings.KEEPALIVE_TIME, "keepalive-time must be at least 30000 ms and below max-lifetime",
            HikariSettings.LEAK_DETECTION_THRESHOLD, "leak-detection-threshold must be from 2000 ms up to max-lifetime",
            HikariSettings.MINIMUM_IDLE, "minimum-idle cannot be above maximum-pool-size",
            HikariSettings.IDLE_TIMEOUT, "idle-timeout must be at least 10000 ms and 1000 ms below max-lifetime");

    private SettingIgnored() {}

    /** Compares the settings before a pool's start with those after it. */
    public static Optional<Finding> rewritten(String pool, Map<String, Long> chosen, Map<String, Long> live) {
        Map<String, Long> ignored = differing(chosen, live);
        ignored.keySet().retainAll(RULES.keySet());
        return ignored.isEmpty()
                ? Optional.empty()
                : Optional.of(finding(pool, ignored, live)
                        .say(
                                "Hikari replaced " + String.join(" and ", ignored.keySet()) + " of pool '" + pool
                                        + "' at its start; give it a value that Hikari accepts.",
                                ignored.keySet().stream()
                                        .map(RULES::get)
                                        .collect(Collectors.joining("; ", "For Hikari, ", "."))));
    }

    /** Compares Boot's Hikari properties with a pool that was built by hand, when no pool is bound from them. */
    public static Optional<Finding> unbound(String pool, Application application, Map<String, Long> live) {
        Map<String, Long> ignored = differing(application.hikariProperties(), live);
        return ignored.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        finding(pool, ignored, live)
                                .say(
                                        BOOT_PREFIX + "." + String.join(" and ", ignored.keySet())
                                                + " has no effect, because pool '" + pool
                                                + "' is built by hand; bind the properties to it.",
                                        "Put @ConfigurationProperties(\"" + BOOT_PREFIX
                                                + "\") on the @Bean method, and return a HikariDataSource that has not been started."));
    }

    public static boolean isBootsOwn(@Nullable String propertyPrefix) {
        return BOOT_PREFIX.equals(propertyPrefix);
    }

    /** Reports Pool Guard's own properties that mean nothing, such as a misspelt one. */
    public static Optional<Finding> unknown(List<String> typed) {
        List<String> names =
                typed.stream().limit(MOST_NAMES).map(SettingIgnored::shown).toList();
        return names.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        new FindingBuilder(FindingKind.SETTING_IGNORED, Severity.WARNING)
                                .evidence("properties", names)
                                .say(
                                        "Pool Guard ignores " + String.join(", ", names)
                                                + ", which matches no setting, pool or server; check the spelling.",
                                        "Correct or remove it. In an environment variable, an underscore stands for a dot and dashes are left out, so a name of"
                                                + " your own must be one word: POOLGUARD_BUDGET_OTHERCLIENTS_NIGHTLYETL_POOLSIZE."));
    }

    /** A map's key is in brackets when it is not plain, and may then be a URL. */
    private static String shown(String property) {
        return Arrays.stream(property.split("(?=\\[)", 2)).map(SafeText::label).collect(Collectors.joining());
    }

    private static Map<String, Long> differing(Map<String, Long> asked, Map<String, Long> live) {
        Map<String, Long> differing = new TreeMap<>(asked);
        differing.entrySet().removeAll(live.entrySet());
        return differing;
    }

    private static FindingBuilder finding(String pool, Map<String, Long> ignored, Map<String, Long> live) {
        FindingBuilder finding = new FindingBuilder(FindingKind.SETTING_IGNORED, Severity.WARNING).pool(pool, null);
        ignored.forEach((name, asked) ->
                finding.evidence(name, Map.of("asked", asked, "inForce", live.getOrDefault(name, 0L))));
        return finding;
    }
}
