package io.github.poolguard.internal.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SafeTextTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            http-nio-127.0.0.1-auto-1-exec-3           | http-nio-127.0.0.1-auto-1-exec-3
            KafkaListenerEndpointContainer#0-0-C-1     | KafkaListenerEndpointContainer#0-0-C-1
            exec-3 GET /reset?token=abc                | exec-3... #7
            reset-9f86d081884c7d65                     | reset-... #7
            mail-someone@example.com                   | thread #7
            ''                                         | thread #7
            """)
    void showsOfAThreadsNameWhatAFactoryWouldHaveMade(String name, String shown) {
        assertThat(SafeText.thread(name, 7)).isEqualTo(shown);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PostgreSQL JDBC Driver          | PostgreSQL JDBC Driver
            pgAdmin 4 - DB:shop             | pgAdmin 4 - ...
            shop@poolguard-1a2b3c4d         | shop@poolguard-1a2b3c4d
            shop;password=x                 | ...
            """)
    void showsThePlainWordsOfALabel(String text, String shown) {
        assertThat(SafeText.label(text)).isEqualTo(shown);
    }

    @Test
    void showsKeysOfPlainTypes() {
        assertThat(Stream.of(
                                "eu/west",
                                7,
                                TimeUnit.DAYS,
                                new UUID(0, 1),
                                "app:secret",
                                List.of("a"),
                                new StringBuilder("a"))
                        .flatMap(key -> SafeText.key(key).stream()))
                .containsExactly("eu/west", "7", "DAYS", "00000000-0000-0000-0000-000000000001");
    }
}
