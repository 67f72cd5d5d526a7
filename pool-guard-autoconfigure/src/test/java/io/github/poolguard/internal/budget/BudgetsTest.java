package io.github.poolguard.internal.budget;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.github.poolguard.Budget;
import io.github.poolguard.Finding;
import io.github.poolguard.FindingIds;
import io.github.poolguard.internal.database.Address;
import io.github.poolguard.internal.database.DatabaseKind;
import io.github.poolguard.internal.database.PoolerReading;
import io.github.poolguard.internal.database.Readings;
import io.github.poolguard.internal.database.Refusal;
import io.github.poolguard.internal.database.ServerReading;
import io.github.poolguard.internal.diagnosis.BudgetFindings;
import io.github.poolguard.internal.probe.ServerView;
import io.github.poolguard.internal.support.Nanos;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BudgetsTest {

    private static final long READ_AT = Nanos.seconds(1);
    private static final long NOW = Nanos.seconds(91);

    private static Fleet fleet(int replicas, Integer maxConnections) {
        return new Fleet(replicas, new Surge(0, false), maxConnections, List.of(), true, false);
    }

    private static ServerView read(Readings reading) {
        return new ServerView(true, List.of(reading.build()), READ_AT, null, null, null, null, READ_AT);
    }

    private static BudgetedPool pool(String name, String address, int size, ServerView view) {
        return new BudgetedPool(
                name,
                new Address(DatabaseKind.POSTGRESQL, address),
                null,
                size,
                1,
                false,
                view,
                name + ".hikari",
                false);
    }

    private static Budgets budgets(Fleet fleet, BudgetedPool... pools) {
        return Budgets.of(List.of(pools), new Fleets(fleet, List.of(), 1), new UndeclaredClients(), NOW);
    }

    @Test
    void poolsAddUpByTheServerThatTheyReachAndNotByItsAddress() {
        BudgetedPool alias = pool("b", "alias:5432", 20, read(Readings.of("one", 100)));

        Budgets budgets = budgets(
                fleet(3, null),
                pool("a", "db:5432", 10, read(Readings.of("one", 100))),
                alias,
                pool("replica", "db:5432", 10, read(Readings.of("two", 20))));

        assertThat(budgets.all())
                .extracting(Budget::server, Budget::pools, Budget::required, Budget::status)
                .containsExactly(
                        tuple("db:5432 (2)", List.of("replica"), 30L, Budget.Status.EXCEEDED),
                        tuple("db:5432", List.of("a", "b"), 90L, Budget.Status.FITS));
        assertThat(budgets.serverOf(alias)).isEqualTo("db:5432");
        assertThat(budgets.largestThatFits(alias)).isEqualTo(22);
        assertThat(budgets.isExceeded(alias)).isFalse();
        assertThat(BudgetFindings.fatal(budgets))
                .singleElement()
                .extracting(Finding::fix)
                .asString()
                .endsWith("replica.hikari.maximum-pool-size=6");
    }

    @Test
    void aPoolThatHasNotBeenReadCountsWithTheOthersAtItsAddress() {
        Budgets budgets = budgets(
                fleet(4, null),
                pool("read", "db:5432", 10, read(Readings.of("one", 100))),
                pool("unread", "db:5432", 20, ServerView.PENDING));

        assertThat(budgets.all())
                .extracting(Budget::required, Budget::status)
                .containsExactly(tuple(120L, Budget.Status.EXCEEDED));
    }

    @Test
    void twoLimitsThatAreBothExceededAdviseOneSize() {
        Budgets budgets = budgets(
                fleet(2, null),
                pool("a", "db:5432", 10, read(Readings.of("one", 16).limit(Budget.Scope.ROLE, "app", 8))));
        assertThat(BudgetFindings.of(budgets, fault -> {}))
                .extracting(Finding::fix)
                .hasSize(2)
                .allMatch(fix -> fix.endsWith("maximum-pool-size=4"));
    }

    @Test
    void aPoolThatMayBeLedElsewhereIsNotTakenToReachTheSameServer() {
        BudgetedPool elsewhere = new BudgetedPool(
                "unread",
                new Address(DatabaseKind.POSTGRESQL, "db:5432", 1, 1),
                null,
                20,
                1,
                false,
                ServerView.PENDING,
                null,
                false);
        assertThat(budgets(fleet(4, null), pool("read", "db:5432", 10, read(Readings.of("one", 100))), elsewhere)
                        .all())
                .extracting(Budget::required, Budget::status)
                .containsExactly(tuple(80L, Budget.Status.UNKNOWN), tuple(40L, Budget.Status.FITS));
    }

    @Test
    void aDriverThatHidesItsSessionIsNotTakenToBeDirect() {
        Budgets budgets = budgets(
                fleet(50, null),
                pool("a", "db:5432", 10, read(Readings.of("one", 100).by(ServerReading.Route.UNKNOWN))));
        assertThat(budgets.all()).extracting(Budget::status).containsExactly(Budget.Status.UNKNOWN);
        assertThat(budgets.all().get(0).reason()).contains("poolguard.budget.direct");
    }

    @Test
    void aBalancedPoolWithAHostDownIsExceededButStillStarts() {
        Budgets budgets = budgets(
                fleet(1, null),
                new BudgetedPool(
                        "a",
                        new Address(DatabaseKind.POSTGRESQL, "a:1,b:1", 0, 2),
                        null,
                        30,
                        1,
                        false,
                        read(Readings.of("one", 20)),
                        null,
                        false));
        assertThat(budgets.all()).extracting(Budget::status).containsExactly(Budget.Status.EXCEEDED);
        assertThat(BudgetFindings.fatal(budgets)).isEmpty();
    }

    @Test
    void theTightestLimitDecidesHowLargeAPoolMayBe() {
        BudgetedPool pool =
                pool("a", "db:5432", 10, read(Readings.of("one", 100).limit(Budget.Scope.ROLE, "app", 16)));

        Budgets budgets = budgets(fleet(2, null), pool);

        assertThat(budgets.all())
                .extracting(Budget::scope, Budget::status)
                .containsExactly(
                        tuple(Budget.Scope.ROLE, Budget.Status.EXCEEDED),
                        tuple(Budget.Scope.SERVER, Budget.Status.FITS));
        assertThat(budgets.largestThatFits(pool)).isEqualTo(8);
        assertThat(budgets.isExceeded(pool)).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"50, 50", "500, 100"})
    void aConfiguredLimitCanOnlyLowerTheServersOwn(int configured, int usable) {
        assertThat(budgets(fleet(1, configured), pool("a", "db:5432", 10, read(Readings.of("one", 100))))
                        .all())
                .extracting(Budget::usable)
                .containsExactly(usable);
    }

    @Test
    void aConfiguredLimitIsJudgedOnlyOnceTheProbeHasHadItsTurn() {
        assertThat(Stream.of(ServerView.PENDING, ServerView.UNREADABLE)
                        .map(view -> budgets(fleet(4, 20), pool("a", "db:5432", 10, view))
                                .all()
                                .get(0)
                                .status()))
                .containsExactly(Budget.Status.UNKNOWN, Budget.Status.EXCEEDED);
    }

    @Test
    void behindAPoolerTheServerIsChargedItsCeilingAndNotThePools() {
        ServerReading reading = Readings.of("one", 100).proxied().build();
        PoolerReading console = new PoolerReading(
                "app",
                "app",
                "transaction",
                List.of(new PoolerReading.ClientLimit("max_client_conn", 1000, null, null, List.of())),
                20,
                Map.of(Budget.Scope.SERVER, 20L),
                Map.of(),
                0,
                0,
                0,
                0,
                List.of());

        assertThat(budgets(
                                fleet(50, null),
                                pool(
                                        "a",
                                        "bouncer:6432",
                                        10,
                                        new ServerView(
                                                true, List.of(reading), READ_AT, console, null, null, null, READ_AT)))
                        .all())
                .extracting(Budget::scope, Budget::required, Budget::status)
                .containsExactly(
                        tuple(Budget.Scope.POOLER, 500L, Budget.Status.FITS),
                        tuple(Budget.Scope.SERVER, 20L, Budget.Status.FITS));
        assertThat(budgets(
                                fleet(50, null),
                                pool(
                                        "a",
                                        "bouncer:6432",
                                        10,
                                        read(Readings.of("one", 100).proxied())))
                        .all())
                .extracting(Budget::scope, Budget::status)
                .containsExactly(tuple(Budget.Scope.POOLER, Budget.Status.UNKNOWN));
    }

    @Test
    void aReadingThatCouldNotBeRenewedShowsItsAge() {
        ServerView stale = new ServerView(
                true, List.of(Readings.of("one", 100).build()), READ_AT, null, Refusal.SILENT, "silent", null, NOW);

        Budgets budgets = budgets(fleet(1, null), pool("a", "db:5432", 10, stale));

        assertThat(budgets.all())
                .extracting(Budget::staleSeconds, Budget::reason)
                .containsExactly(tuple(90L, "silent"));
        assertThat(budgets.areProvisional()).isTrue();
    }

    @Test
    void observedReplicasCountInTheBudgetButNeverStopStartUp() {
        Budgets budgets = budgets(
                fleet(1, null),
                pool(
                        "a",
                        "db:5432",
                        10,
                        read(Readings.of("one", 25).connected(10).connected(10).connected(5))));

        assertThat(BudgetFindings.of(budgets, fault -> {}))
                .extracting(Finding::id)
                .containsExactly(FindingIds.BUDGET_EXCEEDED, FindingIds.REPLICAS_ABOVE_CONFIGURED);
        assertThat(BudgetFindings.fatal(budgets)).isEmpty();
    }

    @Test
    void settingsForOneServerGoByItsHostOrAPoolsName() {
        Fleets fleets = new Fleets(
                fleet(1, null),
                List.of(
                        new Fleets.ForServer("byHost", "DB", fleet(2, null)),
                        new Fleets.ForServer("byPool", "b", fleet(3, null)),
                        new Fleets.ForServer("typo", "d", fleet(4, null))),
                1);
        List<BudgetedPool> pools = Stream.of("a db:1", "b x:1", "c y:1")
                .map(text -> pool(text.substring(0, 1), text.substring(2), 10, read(Readings.of(text, 100))))
                .toList();

        assertThat(Budgets.of(pools, fleets, new UndeclaredClients(), NOW).all())
                .extracting(Budget::server, Budget::replicas)
                .containsExactly(tuple("x:1", 3), tuple("db:1", 2), tuple("y:1", 1));
        assertThat(fleets.unmatched(pools)).containsExactly("typo");
    }

    @ParameterizedTest
    @CsvSource({"false, 5", "true, 1"})
    void sessionsFromOneAddressAreReplicasUnlessThisJvmHasOtherPools(boolean besideOthers, int replicas) {
        BudgetedPool pool = new BudgetedPool(
                "a",
                new Address(DatabaseKind.POSTGRESQL, "db:5432"),
                null,
                10,
                1,
                false,
                read(Readings.of("one", 100).connected(50)),
                null,
                besideOthers);

        assertThat(budgets(fleet(1, null), pool).all().get(0).observed())
                .isEqualTo(new Budget.ObservedReplicas(replicas, true));
    }
}
