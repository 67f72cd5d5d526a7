package io.github.poolguard.internal.budget;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.github.poolguard.Budget;
import io.github.poolguard.internal.database.Address;
import io.github.poolguard.internal.database.DatabaseKind;
import io.github.poolguard.internal.database.Readings;
import io.github.poolguard.internal.database.Refusal;
import io.github.poolguard.internal.diagnosis.BudgetFindings;
import io.github.poolguard.internal.probe.ServerView;
import io.github.poolguard.internal.support.Nanos;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UndeclaredClientsTest {

    private final UndeclaredClients history = new UndeclaredClients();
    private final List<Fleet.OtherClient> declared = new ArrayList<>();
    private Integer maxConnections;
    private long now;

    private static BudgetedPool pool(String name, ServerView view, boolean refused) {
        return new BudgetedPool(
                name, new Address(DatabaseKind.POSTGRESQL, "db:5432"), "app", 10, 1, refused, view, null, false);
    }

    private ServerView view(Readings reading, Refusal refusal) {
        now += Nanos.seconds(30);
        return new ServerView(
                true,
                reading == null ? List.of() : List.of(reading.build()),
                reading == null ? 0 : now,
                null,
                refusal,
                null,
                null,
                now + 1);
    }

    /** For four replicas of ten, and one more in a rollout. */
    private Budgets budgets(BudgetedPool... pools) {
        Fleet fleet = new Fleet(4, new Surge(1, false), maxConnections, declared, true, false);
        return Budgets.of(List.of(pools), new Fleets(fleet, List.of(), 1), history, now);
    }

    private Budgets budgets(Readings reading) {
        return budgets(pool("a", view(reading, null), false));
    }

    private long undeclared(Readings reading) {
        return budgets(reading).all().get(0).undeclaredClients();
    }

    private static Readings server() {
        return Readings.of("one", 100);
    }

    private List<Long> successively(int... strangers) {
        return IntStream.of(strangers)
                .mapToObj(count -> undeclared(server().connected(10).beside("psql", "dba", "app", count)))
                .toList();
    }

    @Test
    void aCrowdCountsAtOnceUnderEachLimitThatItFallsUnderButNeverStopsStartUp() {
        Budgets budgets = budgets(server().limit(Budget.Scope.DATABASE, "app", 90)
                .limit(Budget.Scope.ROLE, "app", 60)
                .connected(10)
                .beside("mail", "mail", "mail", 50)
                .beside("etl", "etl", "app", 25)
                .beside("worker", "app", "app", 5));
        assertThat(budgets.all())
                .extracting(Budget::scope, Budget::undeclaredClients, Budget::status, Budget::maxReplicas)
                .containsExactly(
                        tuple(Budget.Scope.SERVER, 80L, Budget.Status.EXCEEDED, 1),
                        tuple(Budget.Scope.DATABASE, 30L, Budget.Status.FITS, 5),
                        tuple(Budget.Scope.ROLE, 5L, Budget.Status.FITS, 4));
        assertThat(BudgetFindings.fatal(budgets)).isEmpty();
    }

    @Test
    void aPassingSessionChangesNothingAndOneThatStaysIsCounted() {
        assertThat(successively(1, 0, 2, 1, 0, 1, 1, 1, 1, 1, 0, 1))
                .containsExactly(0L, 0L, 0L, 0L, 0L, 0L, 0L, 0L, 0L, 1L, 1L, 1L);
    }

    @Test
    void aCrowdIsGoneOnlyWhenTwoReadingsSaySo() {
        assertThat(successively(0, 60, 61, 0, 60, 0, 0)).containsExactly(0L, 60L, 60L, 60L, 60L, 60L, 0L);
    }

    @ParameterizedTest
    @CsvSource({
        "app, app, 0",
        "shop-7d9f8b6c5-x2k4p, shop-55c4d7f9b8-abcde, 0",
        "3f2a1b9c0d11, 9be0c1d2a3f4, 0",
        "shop@poolguard-1a, shop@poolguard-ff, 0",
        "'', anything, 0",
        "shop-1, shop-worker-1, 30",
        "shop, shop-1, 30"
    })
    void ourOwnReplicasAreNotCountedTwiceWhateverTheyAreCalled(String ours, String theirs, long undeclared) {
        assertThat(undeclared(
                        server().named(ours).beside(ours, "app", "app", 10).beside(theirs, "app", "app", 30)))
                .isEqualTo(undeclared);
    }

    @ParameterizedTest
    @CsvSource({", 20", "etl, 20", "mail, 50"})
    void aDeclaredClientAccountsOnlyForSessionsThatCanBeItsOwn(String role, long undeclared) {
        declared.add(new Fleet.OtherClient(30, role, null, false));
        assertThat(undeclared(server().beside("etl", "etl", "app", 50))).isEqualTo(undeclared);
    }

    @Test
    void ourPoolsOfAnAccountThatIsHiddenOrUnreadAreNotStrangers() {
        assertThat(budgets(
                                pool(
                                        "a",
                                        view(
                                                server().connected(10)
                                                        .connected(10)
                                                        .beside("(other accounts)", "", "", 27),
                                                null),
                                        false),
                                new BudgetedPool(
                                        "b",
                                        new Address(DatabaseKind.POSTGRESQL, "db:5432"),
                                        "reader",
                                        10,
                                        1,
                                        false,
                                        ServerView.PENDING,
                                        null,
                                        false))
                        .all())
                .extracting(Budget::undeclaredClients)
                .containsExactly(7L);
    }

    @Test
    void othersMayUseWhatAConfiguredShareLeaves() {
        maxConnections = 50;
        assertThat(successively(50, 70)).containsExactly(0L, 20L);
    }

    @ParameterizedTest
    @CsvSource({
        "true, false, EXCEEDED_DURING_ROLLOUT",
        "true, true, EXCEEDED",
        "false, false, EXCEEDED_DURING_ROLLOUT",
        "false, true, EXCEEDED"
    })
    void aRefusalShowsALimitWithNoRoomWhateverWasReadBefore(boolean read, boolean poolRefused, Budget.Status status) {
        BudgetedPool pool = pool("a", view(read ? server() : null, Refusal.SERVER_FULL), poolRefused);
        Budgets budgets = budgets(pool);
        assertThat(budgets.all())
                .extracting(Budget::status, Budget::maxReplicas)
                .containsExactly(tuple(status, null));
        assertThat(budgets.largestThatFits(pool)).isEqualTo(10);
        assertThat(BudgetFindings.fatal(budgets)).isEmpty();
    }
}
