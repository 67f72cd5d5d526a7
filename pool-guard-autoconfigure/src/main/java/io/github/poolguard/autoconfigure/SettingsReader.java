package io.github.poolguard.autoconfigure;

import io.github.poolguard.internal.budget.Fleet;
import io.github.poolguard.internal.budget.Fleets;
import io.github.poolguard.internal.budget.Surge;
import io.github.poolguard.internal.diagnosis.AcceptedFindings;
import io.github.poolguard.internal.probe.PoolerConsole;
import io.github.poolguard.internal.protection.ProtectionSettings;
import io.github.poolguard.internal.report.Settings;
import io.github.poolguard.internal.support.SafeText;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.source.InvalidConfigurationPropertyValueException;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.util.PatternMatchUtils;

/** Checks the properties and turns them into plain values. Every refusal names the property and what it accepts. */
final class SettingsReader {

    private static final int MAX_COUNT = 1_000_000;
    private static final Pattern AMOUNT = Pattern.compile("\\s*(\\d{1,9}(?:\\.\\d*)?|\\.\\d+)\\s*(%?)\\s*");

    private SettingsReader() {}

    static Settings read(PoolGuardProperties properties) {
        Duration window = between(
                "poolguard.window", properties.window(), Duration.ofSeconds(1), Duration.ofHours(1), "1s to 1h");
        PoolGuardProperties.BudgetProperties budget = properties.budget();
        Map<String, Fleet.OtherClient> clients = clients("poolguard.budget", budget.otherClients(), Map.of());
        Fleet general = new Fleet(
                count("poolguard.budget.replicas", budget.replicas()),
                surge("poolguard.budget.surge", budget.surge()),
                count("poolguard.budget.max-connections", budget.maxConnections()),
                List.copyOf(clients.values()),
                budget.onExceeded() == PoolGuardProperties.OnExceeded.FAIL,
                budget.direct());
        List<Fleets.ForServer> servers = new ArrayList<>();
        budget.servers().forEach((key, server) -> {
            String prefix = "poolguard.budget.servers." + SafeText.label(key);
            servers.add(new Fleets.ForServer(
                    prefix,
                    Objects.requireNonNullElse(server.match(), key),
                    new Fleet(
                            server.replicas() == null
                                    ? general.replicas()
                                    : count(prefix + ".replicas", server.replicas()),
                            server.surge() == null ? general.surge() : surge(prefix + ".surge", server.surge()),
                            server.maxConnections() == null
                                    ? general.maxConnections()
                                    : count(prefix + ".max-connections", server.maxConnections()),
                            List.copyOf(clients(prefix, server.otherClients(), clients)
                                    .values()),
                            Objects.requireNonNullElse(server.onExceeded(), budget.onExceeded())
                                    == PoolGuardProperties.OnExceeded.FAIL,
                            Objects.requireNonNullElse(server.direct(), budget.direct()))));
        });
        Map<String, Predicate<String>> groups = new LinkedHashMap<>();
        properties
                .shards()
                .groups()
                .forEach((name, pools) -> groups.put(
                        name,
                        pool -> pools.stream()
                                .anyMatch(pattern -> PatternMatchUtils.simpleMatch(
                                        pattern.toLowerCase(Locale.ROOT), pool.toLowerCase(Locale.ROOT)))));
        PoolGuardProperties.PgBouncer pooler = properties.pgbouncer();
        require(
                pooler.username() != null || pooler.password().isEmpty(),
                "poolguard.pgbouncer.username",
                "",
                "set along with the password");
        require(
                pooler.instances() >= 1 && pooler.instances() <= 1000,
                "poolguard.pgbouncer.instances",
                pooler.instances(),
                "a whole number from 1 to 1000");
        return new Settings(
                window,
                share("poolguard.target-utilization", properties.targetUtilization(), 0.01, 1),
                share("poolguard.target-waiting", properties.targetWaiting(), 0.001, 0.5),
                new Fleets(general, List.copyOf(servers), pooler.instances()),
                pooler.username() == null ? null : new PoolerConsole(pooler.username(), pooler.password()),
                share("poolguard.shards.spike", properties.shards().spike(), 0, 10),
                groups,
                new AcceptedFindings(properties.ignore()),
                protection(properties.protection()));
    }

    private static @Nullable ProtectionSettings protection(PoolGuardProperties.ProtectionProperties typed) {
        Duration maxWait = between(
                "poolguard.protection.max-wait",
                typed.maxWait(),
                Duration.ofMillis(10),
                Duration.ofMinutes(1),
                "10ms to 60s");
        Duration reclaimAfter = reclaimAfter(typed.reclaimAfter().strip());
        return typed.enabled() ? new ProtectionSettings(maxWait, reclaimAfter) : null;
    }

    private static @Nullable Duration reclaimAfter(String text) {
        if (text.equalsIgnoreCase("never")) {
            return null;
        }
        String name = "poolguard.protection.reclaim-after";
        String range = "1s to 24h, or never";
        try {
            return between(
                    name,
                    DurationStyle.detectAndParse(text, ChronoUnit.SECONDS),
                    Duration.ofSeconds(1),
                    Duration.ofDays(1),
                    range);
        } catch (IllegalArgumentException noDuration) {
            throw invalid(name, text, "a duration from " + range);
        }
    }

    private static Duration between(String name, Duration value, Duration least, Duration most, String range) {
        require(value.compareTo(least) >= 0 && value.compareTo(most) <= 0, name, value, "a duration from " + range);
        return value;
    }

    private static Map<String, Fleet.OtherClient> clients(
            String prefix,
            Map<String, PoolGuardProperties.OtherClient> declared,
            Map<String, Fleet.OtherClient> inherited) {
        Map<String, Fleet.OtherClient> clients = new HashMap<>(inherited);
        declared.forEach((name, client) -> {
            String at = prefix + ".other-clients." + name;
            long connections = (long) within(at + ".replicas", client.replicas(), 0)
                    * (within(at + ".pool-size", client.poolSize(), 0)
                            + within(at + ".overflow", client.overflow(), 0));
            clients.put(name, new Fleet.OtherClient(connections, client.role(), client.database(), client.viaPooler()));
        });
        return clients;
    }

    private static double share(String name, String text, double least, double most) {
        Matcher amount = AMOUNT.matcher(text);
        double share = amount.matches()
                ? Double.parseDouble(amount.group(1)) / (amount.group(2).isEmpty() ? 1 : 100)
                : -1;
        require(
                share >= least && share <= most,
                name,
                text,
                "a percentage from " + percent(least) + "% to " + percent(most)
                        + "%, or the same as a fraction (65% is 0.65)");
        return share;
    }

    private static String percent(double share) {
        return BigDecimal.valueOf(share).movePointRight(2).stripTrailingZeros().toPlainString();
    }

    private static Surge surge(String name, String text) {
        Matcher amount = AMOUNT.matcher(text);
        double value = amount.matches() ? Double.parseDouble(amount.group(1)) : -1;
        boolean percent = text.contains("%");
        require(
                value >= 0 && (percent ? value <= 1000 : value == Math.rint(value) && value <= MAX_COUNT),
                name,
                text,
                "a percentage up to 1000%, such as 25%, or a whole number of replicas");
        return new Surge(value, percent);
    }

    private static @Nullable Integer count(String name, @Nullable Integer value) {
        return value == null ? null : within(name, value, 1);
    }

    private static int within(String name, int value, int least) {
        require(value >= least && value <= MAX_COUNT, name, value, "a whole number from " + least + " to " + MAX_COUNT);
        return value;
    }

    private static void require(boolean valid, String name, Object value, String accepted) {
        if (!valid) {
            throw invalid(name, value, accepted);
        }
    }

    private static RuntimeException invalid(String name, Object value, String accepted) {
        return new InvalidConfigurationPropertyValueException(name, value, name + " must be " + accepted + ".");
    }
}
