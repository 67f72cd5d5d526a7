package com.example.gate;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.test.web.servlet.request.MockMvcRequestBuilders;
import org.springframework.test.web.servlet.setup.MockMvcBuilders;
import org.springframework.web.client.RestClient;
import org.springframework.web.context.WebApplicationContext;

@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT, properties = ApplicationCases.POOL)
class ApplicationCases extends ServiceCases {

    /** Smaller than the leaks of all runs together, so that they must be reclaimed. */
    static final String POOL = "spring.datasource.hikari.maximum-pool-size=16";

    @Value("http://127.0.0.1:${local.server.port}")
    private String url;

    @Autowired
    private WebApplicationContext context;

    private void get(String path) {
        RestClient.builder()
                .requestFactory(new SimpleClientHttpRequestFactory())
                .build()
                .get()
                .uri(url + path)
                .retrieve()
                .toBodilessEntity();
    }

    private void mock(String path) throws Exception {
        MockMvcBuilders.webAppContextSetup(context).build().perform(MockMvcRequestBuilders.get(path));
    }

    @Test
    @Guilty(id = "connection-leak", at = "leak")
    void aRequestLeaks() {
        get("/export");
    }

    @Test
    @Guilty(id = "nested-acquisition", at = "audit")
    void aRequestNests() {
        get("/refund");
    }

    @Test
    @Guilty(id = "call-while-holding", at = "call in a view")
    void aRequestCallsThroughOpenInView() {
        get("/receipt");
    }

    @Test
    @Guilty(id = "call-while-holding", at = "call in a view")
    void aMockRequestCallsThroughOpenInView() throws Exception {
        mock("/receipt");
    }

    @Test
    @Guilty(id = "call-while-holding", at = "call in a transaction")
    void anAsyncMethodCallsAndIsNotWaitedFor() {
        shop.payInBackground();
    }

    @Test
    @Guilty(id = "cross-thread-deadlock", at = "waits for a task")
    void waitsForATaskThatBorrows() {
        shop.reserve();
    }

    @Test
    @Guilty(id = "connection-leak", at = "leak")
    void aThreadOfTheTestLeaks() throws Exception {
        FutureTask<Void> task = new FutureTask<>(() -> {
            shop.export();
            return null;
        });
        Thread.ofVirtual().start(task).join();
    }

    @Test
    void requestsDoNoHarm() throws Exception {
        get("/browse");
        mock("/browse");
        get("/reserveLater");
    }

    @Test
    void aJobOffendsMeanwhile() {
        int before = ShopApplication.JOBS.get();
        await().pollInterval(Duration.ofMillis(20)).until(() -> ShopApplication.JOBS.get() > before + 1);
    }
}
