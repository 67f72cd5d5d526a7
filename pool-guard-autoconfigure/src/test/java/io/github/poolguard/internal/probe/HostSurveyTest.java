package io.github.poolguard.internal.probe;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.poolguard.internal.database.Readings;
import io.github.poolguard.internal.database.ServerReading;
import io.github.poolguard.internal.support.Nanos;
import java.util.List;
import org.junit.jupiter.api.Test;

class HostSurveyTest {

    private long now;
    private int logins;
    private final HostSurvey survey = new HostSurvey(2, () -> now);

    /** Each login reaches the next of these servers, and from the end on the last. */
    private List<String> run(String servers, double secondsEach) throws Exception {
        logins = 0;
        return survey
                .run(() -> {
                    now += Nanos.seconds(secondsEach);
                    return Readings.of("" + servers.charAt(Math.min(logins++, servers.length() - 1)), 100)
                            .build();
                })
                .stream()
                .map(ServerReading::identity)
                .toList();
    }

    @Test
    void connectsUntilEachHostHasAnswered() throws Exception {
        assertThat(run("bbba", 0)).containsExactly("a", "b");
        assertThat(logins).isEqualTo(4);
    }

    @Test
    void aHostThatIsDownIsSearchedForOnceAndCountedAgainWhenItAnswers() throws Exception {
        assertThat(run("a", 0)).containsExactly("a");
        run("a", 0);
        assertThat(logins).isOne();
        assertThat(List.of(run("ba", 0), run("aab", 0))).containsOnly(List.of("a", "b"));
    }

    @Test
    void givesUpInTime() throws Exception {
        assertThat(run("aaab", 2)).containsExactly("a");
    }
}
