package com.example.staged;

import io.github.poolguard.BorrowRefusedException;
import javax.sql.DataSource;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;
import org.jooq.impl.DSL;
import org.mybatis.spring.SqlSessionFactoryBean;
import org.mybatis.spring.SqlSessionTemplate;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.Environment;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** The application on which incidents are staged. */
@SpringBootApplication(proxyBeanMethods = false)
@EnableAsync
@RestController
public class Store {

    @Autowired
    private ObjectProvider<Orders> orders;

    @Autowired
    private ObjectProvider<Billing> billing;

    @GetMapping("/orders/{method}")
    Object call(@PathVariable String method) throws Exception {
        return Orders.class.getMethod(method).invoke(orders.getObject());
    }

    @GetMapping("/billing/{method}")
    Object bill(@PathVariable String method) throws Exception {
        return Billing.class.getMethod(method).invoke(billing.getObject());
    }

    @GetMapping("/browse")
    void browse() {
        orders.getObject().browse();
    }

    @ExceptionHandler
    ResponseEntity<String> refused(BorrowRefusedException refusal) {
        return ResponseEntity.status(HttpStatus.SERVICE_UNAVAILABLE).body(refusal.getMessage());
    }

    @GetMapping("/ping")
    void ping() {}

    @GetMapping("/partner")
    void partner() throws InterruptedException {
        Thread.sleep(500);
    }

    @Bean
    static Sql sql(Environment environment) {
        return new Sql(environment.getRequiredProperty("spring.datasource.url").contains("postgresql"));
    }

    @Bean
    @Lazy
    static DSLContext jooq(DataSource dataSource) {
        return DSL.using(dataSource, SQLDialect.DEFAULT);
    }

    @Bean
    @Lazy
    static Orders.ReportMapper mapper(DataSource dataSource) throws Exception {
        SqlSessionFactoryBean factory = new SqlSessionFactoryBean();
        factory.setDataSource(dataSource);
        factory.getObject().getConfiguration().addMapper(Orders.ReportMapper.class);
        return new SqlSessionTemplate(factory.getObject()).getMapper(Orders.ReportMapper.class);
    }
}
