package com.example.shop;

import java.sql.SQLException;
import org.springframework.dao.DataAccessException;
import org.springframework.http.HttpStatus;
import org.springframework.transaction.TransactionException;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/shop")
class ShopController {

    private final Shop shop;

    ShopController(Shop shop) {
        this.shop = shop;
    }

    @GetMapping("/product")
    String product() {
        return shop.product();
    }

    @GetMapping("/browse")
    long browse() {
        return shop.browse();
    }

    @GetMapping("/sales-report")
    long salesReport() {
        return shop.salesReport();
    }

    @GetMapping("/restock")
    void restock() {
        shop.restockBestseller();
    }

    @GetMapping("/checkout")
    void checkout() {
        shop.checkout();
    }

    @GetMapping("/receipt")
    String receipt() {
        return shop.receipt();
    }

    @GetMapping("/export")
    void export() throws SQLException {
        shop.export();
    }

    @GetMapping("/refund")
    void refund() throws SQLException {
        shop.refund();
    }

    @GetMapping("/reserve")
    long reserve() {
        return shop.reserve();
    }

    @ExceptionHandler({DataAccessException.class, TransactionException.class, SQLException.class})
    @ResponseStatus(HttpStatus.SERVICE_UNAVAILABLE)
    void unavailable() {}
}
