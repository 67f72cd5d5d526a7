package io.github.poolguard.internal.stack;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CodeReaderTest {

    private final CodeReader reader = new CodeReader(List.of("com.acme.web"), null);

    /** Reads frames written innermost first, as class.method:line. */
    private CodePath read(String frames) {
        return reader.read(
                Arrays.stream(frames.split(" +"))
                        .map(frame -> {
                            int dot = frame.lastIndexOf('.');
                            String[] rest = (frame.substring(dot + 1) + ":-1").split(":");
                            return new StackTraceElement(
                                    frame.substring(0, dot), rest[0], "F.java", Integer.parseInt(rest[1]));
                        })
                        .toArray(StackTraceElement[]::new),
                false,
                null);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            org.springframework.Tx.begin com.acme.Pay$$SpringCGLIB$$0.pay com.acme.web.Api.post:9        | com.acme.Pay.pay(Pay.java)
            org.jooq.Q.fetch com.acme.Pay.pay:42 com.acme.Pay$$SpringCGLIB$$0.pay                        | com.acme.Pay.pay(F.java:42)
            jdk.proxy2.$Proxy9.findAll com.acme.Pay.lambda$pay$0:7                                       | com.acme.Pay.pay(F.java:7)
            net.unheardof.Orm.query:1 com.acme.Pay.pay:42                                                | com.acme.Pay.pay(F.java:42)
            com.zaxxer.Pool.get other.Job.run:3 java.lang.Thread.run                                     | other.Job.run(F.java:3)
            com.acme.Tenants.getConnection:5 com.acme.Order$HibernateProxy$x.total com.acme.Pay.pay:42   | com.acme.Pay.pay(F.java:42)
            org.springframework.Join.proceed com.acme.Timing.around:8 com.acme.Pay$$SpringCGLIB$$0.pay   | com.acme.Pay.pay(Pay.java)
            com.acme.Pay.pay$lambda$0:7 org.springframework.Tx.execute com.acme.Pay.pay:6               | com.acme.Pay.pay(F.java:7)
            org.jooq.Q.fetch com.acme.Pay$pay$2$1.invokeSuspend:8 kotlinx.coroutines.Task.run            | com.acme.Pay.pay(F.java:8)
            org.jooq.Q.fetch com.acme.Pay.pay$suspendImpl:9                                              | com.acme.Pay.pay(F.java:9)
            org.springframework.Health.check org.apache.Chain.doFilter com.acme.Auth.filter:4            |
            """)
    void namesTheInnermostApplicationMethod(String frames, String culprit) {
        assertThat(read(frames).site().culprit()).isEqualTo(culprit);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            com.acme.A.m:10 com.acme.Job.run:5 | com.acme.B.n:3 com.acme.A.m:12 com.acme.Job.run:5 | INSIDE
            com.acme.A.m:10 com.acme.Job.run:5 | com.acme.B.n:3 com.acme.Job.run:6                 | LATER
            com.acme.A.m:10 com.acme.Job.run:5 | com.acme.A.m:10 com.acme.Job.run:5                | SAME
            com.acme.A.m:10 com.acme.Job.run:5 | com.acme.A.m:8 com.acme.Job.run:5                 | AGAIN
            com.acme.A.m:10 com.acme.Job.run:5 | com.acme.Other.run:5                              | ELSEWHERE
            """)
    void tellsAReusedThreadFromTheSameTask(String borrow, String now, CodePath.Progress progress) {
        assertThat(read(borrow).progressOf(read(now))).isEqualTo(progress);
    }
}
