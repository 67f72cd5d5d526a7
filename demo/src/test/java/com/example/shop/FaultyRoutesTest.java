package com.example.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.lang.reflect.Method;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.TestContextManager;
import org.springframework.web.client.RestClient;

/** One request to each route, as an ordinary test would send it. The gate's verdict is caught here, where a build would fail. */
@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT, properties = "demo.rate=0")
@DirtiesContext
class FaultyRoutesTest {

    @ParameterizedTest
    @CsvSource(textBlock = """
            checkout, call-while-holding:com.example.shop.Shop.checkout,   out of the transaction
            receipt,  call-while-holding:com.example.shop.Shop.receipt,    spring.jpa.open-in-view=false
            export,   connection-leak:com.example.shop.Shop.export,        try-with-resources
            refund,   nested-acquisition:com.example.shop.AuditTrail.record, connection
            reserve,  cross-thread-deadlock:com.example.shop.Shop.reserve, Warehouse.stock
            browse,,
            restock,,
            """)
    void theGateCatchesEachFaultyRouteAndNoOther(
            String route, String entry, String advice, @Autowired Customers customers) throws Exception {
        TestContextManager inner = new TestContextManager(getClass());
        Method method = Object.class.getMethod("toString");
        inner.beforeTestMethod(this, method);
        RestClient.create(customers.baseUrl())
                .get()
                .uri("/shop/" + route)
                .retrieve()
                .toBodilessEntity();
        Throwable verdict = catchThrowable(() -> inner.afterTestMethod(this, method, null));
        if (entry == null) {
            assertThat(verdict).isNull();
        } else {
            assertThat(verdict).hasMessageContainingAll("poolguard.ignore=" + entry, advice, "GET /shop/" + route);
        }
    }
}
