package io.github.poolguard.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import org.springframework.boot.system.JavaVersion;

class ApplicationReaderTest {

    @ParameterizedTest
    @CsvSource({
        "org.apache.catalina, SEVENTEEN, server.tomcat.threads.max, 200",
        "org.apache.catalina, TWENTY_ONE, server.tomcat.threads.max, 2147483647",
        "org.eclipse.jetty, TWENTY_ONE, server.jetty.threads.max, 50"
    })
    void virtualThreadsAreUnboundedExceptOnJetty(String server, JavaVersion java, String property, int workers) {
        Binder binder = new Binder(new MapConfigurationPropertySource(
                Map.of("spring.threads.virtual.enabled", "true", "server.jetty.threads.max", "50")));
        assertThat(ApplicationReader.workersProperty(type -> type.startsWith(server)))
                .isEqualTo(property);
        assertThat(ApplicationReader.workers(property, binder, java)).isEqualTo(workers);
    }
}
