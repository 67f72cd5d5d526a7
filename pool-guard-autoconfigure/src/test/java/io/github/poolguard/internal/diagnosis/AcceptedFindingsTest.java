package io.github.poolguard.internal.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.poolguard.Finding;
import io.github.poolguard.Severity;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AcceptedFindingsTest {

    private static final String CULPRIT = "com.acme.Shop$Export.run(Shop.java:42)";
    private static final Finding LEAK = Findings.of("connection-leak", "orders.eu", CULPRIT, "", Map.of());

    @ParameterizedTest
    @CsvSource({
        "connection-leak, true",
        "' CONNECTION_LEAK : Orders.EU ', true",
        "connection-leak:com.acme.Shop$Export.run, true",
        "connection-leak:Shop.Export.run, true",
        "connection-leak:com.acme.Shop$Export.run(Shop.java:7), true",
        "connection-leak:orders.us, false",
        "connection-leak:com.acme.Shop$Export.ru, false",
        "connection-leak:port.run, false",
        "connection-leak:run, false",
        "slow-database, false"
    })
    void anEntryNamesAnIdAndPerhapsAPoolOrAMethod(String entry, boolean accepted) {
        assertThat(new AcceptedFindings(List.of(entry)).mark(LEAK, null))
                .extracting(Finding::severity, Finding::accepted)
                .containsExactly(accepted ? Severity.INFO : Severity.CRITICAL, accepted ? true : null);
    }

    @Test
    void acceptedCodeDoesNotHideOtherCodeWithTheSameFault() {
        Finding two = Findings.of(
                "connection-leak",
                "pool",
                CULPRIT,
                "",
                Map.of("otherSites", List.of("com.acme.Mail.send(Mail.java:3)")));
        String export = "connection-leak:com.acme.Shop.Export.run";
        assertThat(new AcceptedFindings(List.of(export)).mark(two, null).accepted())
                .isNull();
        assertThat(new AcceptedFindings(List.of(export, "connection-leak:com.acme.Mail.send"))
                        .mark(two, null)
                        .accepted())
                .isTrue();
    }

    @Test
    void entriesThatCanNeverMatchAreReported() {
        AcceptedFindings accepted = new AcceptedFindings(
                List.of("open-in-view", "conection-leak", "hot-shard:mian", "hot-shard:main", " "));
        assertThat(accepted.mistakes(List.of("main")).orElseThrow().evidence())
                .containsEntry("entries", List.of("conection-leak", "hot-shard:mian"));
    }
}
