package io.github.poolguard.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;

class ApplicationReaderTest {

    @ParameterizedTest
    @CsvSource({
        "org.apache.catalina, server.tomcat.threads.max, 2147483647",
        "org.eclipse.jetty, server.jetty.threads.max, 50"
    })
    void virtualThreadsAreUnboundedExceptOnJetty(String server, String property, int workers) {
        Binder binder = new Binder(new MapConfigurationPropertySource(
                Map.of("spring.threads.virtual.enabled", "true", "server.jetty.threads.max", "50")));
        assertThat(ApplicationReader.workersProperty(type -> type.startsWith(server)))
                .isEqualTo(property);
        assertThat(ApplicationReader.workers(property, binder)).isEqualTo(workers);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            readinessState,db |    | true
            *                 |    | true
            *                 | db | false
            readinessState    |    | false
            """)
    void aProbeBorrowsIfItsGroupHasTheDatabase(String include, String exclude, boolean borrows) {
        String group = "management.endpoint.health.group.readiness.";
        Binder binder = new Binder(new MapConfigurationPropertySource(
                Map.of(group + "include", include, group + "exclude", String.valueOf(exclude))));
        assertThat(ApplicationReader.probesWithDatabase(binder).contains("readiness"))
                .isEqualTo(borrows);
    }
}
