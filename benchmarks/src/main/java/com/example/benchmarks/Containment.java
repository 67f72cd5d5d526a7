package com.example.benchmarks;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.net.http.HttpClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.jdbc.core.JdbcTemplate;

/** Stages incidents and healthy loads on a shop, under each remedy in turn. Arguments name the cases and remedies to run. */
public final class Containment {
    private static final int CALM_SECONDS = 4;
    private static final int SECONDS = 15;
    private static final int CAPACITY = 400;

    private enum Goal {
        INNOCENTS_SERVED,
        NO_HARM,
        CAPACITY_USED
    }

    /**
     * One row of the table.
     *
     * @param measured runs before the trouble too, but for an overload
     * @param others the traffic that goes wrong or joins in; it also runs before, if it is then healthy
     */
    private record Case(
            String name,
            Goal goal,
            int shards,
            Requests measured,
            List<Requests> others,
            Consumer<FaultyShop> trouble) {}

    private Containment() {}

    private static Requests pages(int routes, double perSecond, int atOnce) {
        return new Requests(random -> "/page" + random % routes, perSecond, atOnce);
    }

    private static Case incident(String name, Consumer<FaultyShop> trouble, Requests... others) {
        return new Case(name, Goal.INNOCENTS_SERVED, 1, pages(3, 60, 1), List.of(others), trouble);
    }

    private static Case healthy(String name, Requests measured, Requests... others) {
        return new Case(name, Goal.NO_HARM, 1, measured, List.of(others), _ -> {});
    }

    private static List<Case> cases() {
        return List.of(
                incident("slow-call", shop -> shop.partnerMillis = 3000, new Requests("/pay", 30)),
                incident("hang", shop -> shop.partnerMillis = 60_000, new Requests("/pay", 60)),
                incident("hot-row", shop -> shop.rowSeconds = 0.1, new Requests("/restock", 40)),
                incident("locked-table", FaultyShop::lockStock, new Requests(random -> "/stock" + random % 4, 40, 1)),
                incident("leak", shop -> shop.leaking = true, new Requests("/export", 30)),
                incident("nesting", _ -> {}, new Requests(_ -> "/refund", 0.5, 40)),
                incident("fan-out", _ -> {}, new Requests("/reprice", 0.1)),
                incident(
                        "hang+leak",
                        shop -> {
                            shop.partnerMillis = 60_000;
                            shop.leaking = true;
                        },
                        new Requests("/pay", 30),
                        new Requests("/export", 30)),
                new Case(
                        "sick-shard",
                        Goal.INNOCENTS_SERVED,
                        4,
                        new Requests(random -> "/shards/" + (1 + random % 3), 120, 1),
                        List.of(new Requests("/shards/0", 40)),
                        shop -> shop.firstShardSeconds = 60),
                healthy("bursts", pages(3, 0.7, 80), pages(3, 60, 1)),
                healthy("dominant-route", new Requests("/page9", 280), pages(3, 15, 1)),
                healthy("slow-report", pages(3, 100, 1), new Requests("/report", 2)),
                healthy("200-routes", pages(FaultyShop.ROUTES, 250, 1)),
                new Case("overload", Goal.CAPACITY_USED, 1, pages(5, 2 * CAPACITY, 1), List.of(), _ -> {}));
    }

    public static void main(String[] args) throws Exception {
        List<Remedy> remedies = chosen(List.of(Remedy.values()), Remedy::name, args);
        try (EmbeddedPostgres server = EmbeddedPostgres.start()) {
            JdbcTemplate admin = new JdbcTemplate(server.getPostgresDatabase());
            admin.execute("create table stock as select 0 n");
            String url = server.getJdbcUrl("postgres", "postgres");
            // Once unmeasured, so that no remedy pays for the compiler.
            run(healthy("warm-up", pages(5, 350, 1)), Remedy.POOL_GUARD, url);
            for (Case each : chosen(cases(), Case::name, args)) {
                for (Remedy remedy : remedies) {
                    System.out.printf(Locale.ROOT, "%-15s %-14s %s%n", each.name(), remedy, run(each, remedy, url));
                    admin.execute(
                            "select pg_terminate_backend(pid) from pg_stat_activity where backend_type = 'client backend' and pid <> pg_backend_pid()");
                }
            }
        }
    }

    private static <T> List<T> chosen(List<T> all, Function<T, String> name, String[] args) {
        List<T> named = all.stream()
                .filter(each -> List.of(args).contains(name.apply(each)))
                .toList();
        return named.isEmpty() ? all : named;
    }

    private static String run(Case staged, Remedy remedy, String url) throws IOException {
        HttpClient http =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        try (FaultyShop shop = new FaultyShop(remedy, url, staged.shards())) {
            List<Requests> calm = new ArrayList<>(List.of(
                    staged.goal() == Goal.CAPACITY_USED
                            ? pages(5, 100, 1)
                            : staged.measured().again()));
            // Nesting and a fan-out are the trouble itself, and come unannounced.
            staged.others().stream()
                    .filter(Requests::isSteady)
                    .map(Requests::again)
                    .forEach(calm::add);
            List<Requests> first = IntStream.range(0, staged.shards())
                    .mapToObj(shard -> new Requests("/shards/" + shard, 5))
                    .toList();
            Requests probe = new Requests("/actuator/health/liveness", 2);
            send(Stream.concat(first.stream(), Stream.of(probe.again())).toList(), http, shop, 1);
            send(calm, http, shop, CALM_SECONDS);

            Requests measured = staged.measured().again();
            List<Requests> others =
                    staged.others().stream().map(Requests::again).toList();
            staged.trouble().accept(shop);
            send(Stream.concat(Stream.of(measured, probe), others.stream()).toList(), http, shop, SECONDS);
            NullDriver.pause(staged.goal() == Goal.NO_HARM ? 3_000_000_000L : 1_100_000_000L);
            return result(staged.goal(), measured, others) + "; liveness "
                    + percent(probe.servedInASecond(), probe.sent());
        } finally {
            http.shutdownNow();
        }
    }

    private static void send(List<Requests> streams, HttpClient http, FaultyShop shop, int seconds) {
        try (ExecutorService senders = Executors.newCachedThreadPool()) {
            for (int i = 0; i < streams.size(); i++) {
                Requests stream = streams.get(i);
                long seed = 100L * seconds + i;
                senders.execute(() -> stream.send(http, shop.port(), seconds, seed));
            }
        }
    }

    private static String result(Goal goal, Requests measured, List<Requests> others) {
        long othersSent = others.stream().mapToLong(Requests::sent).sum();
        long othersServed = others.stream()
                .mapToLong(stream -> stream.servedMillis().size())
                .sum();
        return switch (goal) {
            case INNOCENTS_SERVED ->
                percent(measured.servedInASecond(), measured.sent())
                        + " of innocent requests in a second; the culprit's own " + percent(othersServed, othersSent);
            case NO_HARM ->
                (measured.sent() - measured.servedMillis().size() + othersSent - othersServed) + " of "
                        + (measured.sent() + othersSent) + " failed; p99 "
                        + Stream.concat(Stream.of(measured), others.stream())
                                .map(stream -> p99(stream.servedMillis()) + " ms")
                                .collect(Collectors.joining(" and "));
            case CAPACITY_USED ->
                measured.servedInASecond() / SECONDS + " a second served in a second, of "
                        + measured.servedMillis().size() / (SECONDS + 1) + " a second in all";
        };
    }

    private static long p99(List<Double> millis) {
        return Math.round(millis.stream()
                .sorted()
                .skip(millis.size() * 99L / 100)
                .findFirst()
                .orElse(0.0));
    }

    private static String percent(long part, long whole) {
        return String.format(Locale.ROOT, "%.1f%%", 100.0 * part / whole);
    }
}
