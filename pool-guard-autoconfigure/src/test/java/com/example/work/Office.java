package com.example.work;

import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.apache.activemq.artemis.core.config.impl.ConfigurationImpl;
import org.apache.activemq.artemis.core.server.embedded.EmbeddedActiveMQ;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.slf4j.MDC;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.web.servlet.ServletRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.task.TaskDecorator;
import org.springframework.core.task.support.ContextPropagatingTaskDecorator;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jms.annotation.EnableJms;
import org.springframework.jms.annotation.JmsListener;
import org.springframework.jms.config.DefaultJmsListenerContainerFactory;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.HttpRequestHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.function.RouterFunctions;
import org.springframework.web.servlet.function.ServerResponse;
import org.springframework.web.servlet.handler.SimpleUrlHandlerMapping;
import org.springframework.web.servlet.mvc.method.annotation.StreamingResponseBody;

/** An application that borrows in every kind of unit of work. */
@SpringBootConfiguration(proxyBeanMethods = false)
@EnableAutoConfiguration
@EnableAsync
@EnableScheduling
@EnableJms
@Import({Office.Routes.class, Office.Jobs.class})
class Office {

    static final String TRACE = "4bf92f3577b34da6a3ce929d0e0e4736";

    static int query(JdbcTemplate jdbc) {
        return jdbc.queryForObject("select 1", Integer.class);
    }

    @RestController
    static class Routes {

        @Autowired
        private JdbcTemplate jdbc;

        @Autowired
        private Jobs jobs;

        /** Would be ambiguous if Pool Guard's own could be injected. */
        @Autowired
        HandlerInterceptor theOnlyInterceptor;

        @GetMapping("/orders/{id}")
        int order() {
            return query(jdbc);
        }

        @GetMapping("/filtered/{id}")
        void borrowsOnlyInAFilter() {}

        @GetMapping("/callable/{id}")
        Callable<Integer> callable() {
            return () -> query(jdbc);
        }

        @GetMapping("/stream/{id}")
        StreamingResponseBody stream() {
            return out -> out.write(query(jdbc));
        }

        @GetMapping("/future/{id}")
        CompletableFuture<Integer> future() {
            TaskDecorator context = new ContextPropagatingTaskDecorator();
            return CompletableFuture.supplyAsync(() -> query(jdbc), task -> new Thread(context.decorate(task)).start());
        }

        @GetMapping("/forward/{id}")
        ModelAndView forward() {
            return new ModelAndView("forward:/orders/1");
        }

        @GetMapping("/start-a-job")
        void startAJob() {
            jobs.export();
        }

        @GetMapping("/leak/{id}")
        void leak(@RequestParam String trace) throws SQLException {
            try (MDC.MDCCloseable tracing = MDC.putCloseable("traceId", trace)) {
                jdbc.getDataSource().getConnection();
            }
        }
    }

    static class Jobs {

        @Autowired
        private JdbcTemplate jdbc;

        /** The transaction borrows before the method is entered. */
        @Async
        @Transactional
        void export() {}

        @Scheduled(fixedDelay = 200)
        void sweep() {
            query(jdbc);
        }

        @JmsListener(destination = "invoices")
        void invoice(String message) {
            query(jdbc);
        }

        @JmsListener(destination = "refunds")
        void refund(String message) {
            query(jdbc);
        }
    }

    @Bean
    RouterFunction<ServerResponse> functional(JdbcTemplate jdbc) {
        return RouterFunctions.route()
                .GET("/functional", request -> ServerResponse.ok().body(query(jdbc)))
                .build();
    }

    @Bean
    SimpleUrlHandlerMapping catchAll(JdbcTemplate jdbc) {
        return new SimpleUrlHandlerMapping(Map.of("/*", new CatchAll(jdbc)), 10);
    }

    record CatchAll(JdbcTemplate jdbc) implements HttpRequestHandler {
        @Override
        public void handleRequest(HttpServletRequest request, HttpServletResponse response) {
            query(jdbc);
        }
    }

    @Bean
    ServletRegistrationBean<HttpServlet> legacy(JdbcTemplate jdbc) {
        return new ServletRegistrationBean<>(
                new HttpServlet() {
                    @Override
                    protected void service(HttpServletRequest request, HttpServletResponse response) {
                        query(jdbc);
                    }
                },
                "/legacy/*");
    }

    /** Borrows before the route is known, as a login does. */
    @Bean
    Filter login(JdbcTemplate jdbc) {
        return (request, response, chain) -> {
            String path = ((HttpServletRequest) request).getRequestURI();
            if (path.startsWith("/filtered/") || path.startsWith("/refused/")) {
                query(jdbc);
            }
            if (!path.startsWith("/refused/")) {
                chain.doFilter(request, response);
            }
        };
    }

    @Bean
    HandlerInterceptor audit() {
        return new HandlerInterceptor() {};
    }

    @Bean
    ApplicationRunner keepsAConnection(DataSource pool) {
        return arguments -> pool.getConnection();
    }

    @Bean(initMethod = "start", destroyMethod = "stop")
    EmbeddedActiveMQ broker() throws Exception {
        return new EmbeddedActiveMQ()
                .setConfiguration(new ConfigurationImpl()
                        .setPersistenceEnabled(false)
                        .setSecurityEnabled(false)
                        .setJMXManagementEnabled(false)
                        .addAcceptorConfiguration("vm", "vm://0"));
    }

    @Bean
    ActiveMQConnectionFactory connections(EmbeddedActiveMQ broker) {
        return new ActiveMQConnectionFactory("vm://0");
    }

    @Bean
    DefaultJmsListenerContainerFactory jmsListenerContainerFactory(ActiveMQConnectionFactory connections) {
        DefaultJmsListenerContainerFactory factory = new DefaultJmsListenerContainerFactory();
        factory.setConnectionFactory(connections);
        return factory;
    }
}
