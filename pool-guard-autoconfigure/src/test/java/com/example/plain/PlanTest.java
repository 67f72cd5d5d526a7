package com.example.plain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.example.support.Http;
import com.example.support.Load;
import com.example.support.Postgres;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.context.ConfigurableApplicationContext;
import tools.jackson.databind.JsonNode;

class PlanTest {

    @AutoClose
    private static ConfigurableApplicationContext context;

    private static Http http;

    @BeforeAll
    static void start() {
        context = EndpointTest.start(
                WebApplicationType.SERVLET, Postgres.shared().newDatabase(), "poolguard.budget.replicas=2");
        http = Http.of(context);
    }

    @Test
    void theCalculatorNeedsNoTraffic() throws Exception {
        JsonNode plan =
                http.json("/actuator/poolguard/plan?rate=400&hold=25ms&replicas=12&poolSize=20&maxConnections=97");
        assertThat(plan.get("littlesLaw").toString()).isEqualTo("""
                {"borrowsPerSecond":400.0,"meanHoldMillis":25.0,"busyConnections":10.0,"utilization":0.5,"demand":10.0,"demandIsLowerBound":false,"requiredSize":16}""");
        assertThat(Stream.of("status", "required", "requiredDuringRollout", "maxReplicas", "maxPerReplica")
                        .map(name -> plan.get("budget").get(name).asString()))
                .containsExactly("EXCEEDED", "240", "300", "3", "6");
        assertThat(http.json("/actuator/poolguard/plan?rate=32000&hold=25ms&shards=4")
                        .get("poolSizeForSpike")
                        .asInt())
                .isEqualTo(300);
        assertThat(http.json("/actuator/poolguard/plan?rate=400&hold=25ms&poolSize=5")
                        .get("waiting")
                        .toString())
                .isEqualTo("{\"chance\":1.0,\"overloaded\":true}");
    }

    @Test
    void aWhatIfReplaysTheLiveTrace() throws Exception {
        try (Load load = Load.of(context.getBean(DataSource.class), 100, "select pg_sleep(0.03)")) {
            await().atMost(Duration.ofSeconds(30))
                    .untilAsserted(() -> assertThat(http.get("/actuator/poolguard/plan?poolSize=2&replicas=300")
                                    .body())
                            .contains(
                                    "\"method\":\"REPLAY\"",
                                    "\"overloaded\":true",
                                    "\"status\":\"EXCEEDED\"",
                                    "\"perReplica\":2,"));
            assertThat(http.json("/actuator/poolguard/plan?poolSize=500&load=2")
                            .at("/waiting/chance")
                            .asDouble())
                    .isZero();
            assertThat(http.json("/actuator/poolguard")
                            .at("/pools/dataSource/recommendedSize")
                            .asInt())
                    .isGreaterThanOrEqualTo(4);
            assertThat(load.failures()).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({"2.5ms, 2.5", "0.5s, 500", "25%20ms, 25", ".5S, 500", "25, 25", "PT0.1S, 100"})
    void aHoldMayBeTypedAsPeopleDo(String typed, double millis) throws Exception {
        assertThat(http.json("/actuator/poolguard/plan?rate=1&hold=" + typed)
                        .at("/littlesLaw/meanHoldMillis")
                        .asDouble())
                .isEqualTo(millis);
    }

    @Test
    void everyBadParameterIsNamed() throws Exception {
        assertThat(http.json("/actuator/poolguard/plan?poolSize=0&load=1,5&rate=5&hold=soon")
                        .get("messages")
                        .propertyNames())
                .containsExactlyInAnyOrder("poolSize", "load", "hold");
    }

    @ParameterizedTest
    @CsvSource({
        "rate=abc&hold=1ms, rate",
        "rate=NaN&hold=1ms, rate",
        "rate=1e999&hold=1ms, rate",
        "rate=5, hold",
        "hold=5ms, rate",
        "rate=5&hold=-1s, hold",
        "rate=5&hold=9999999999999999d, hold",
        "rate=1000000&hold=1h, rate",
        "poolSize=0, poolSize",
        "poolSize=99999999999, poolSize",
        "load=-1, load",
        "replicas=1.5, replicas",
        "replicas=1&replicas=2, replicas",
        "rate=1&hold=1ms&shards=0, shards",
        "maxConnections=x, maxConnections",
        "pool=other, pool"
    })
    void aBadParameterIsNamed(String query, String parameter) throws Exception {
        HttpResponse<String> response = http.get("/actuator/poolguard/plan?" + query);
        assertThat(response.statusCode()).isEqualTo(400);
        assertThat(response.body()).startsWith("{\"parameter\":\"" + parameter + "\",\"message\":\"" + parameter + " ");
    }
}
