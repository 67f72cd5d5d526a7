create table users (username varchar(50), password varchar(50), enabled boolean);
create table authorities (username varchar(50), authority varchar(50));
insert into users values ('customer', '{noop}secret', true);
insert into authorities values ('customer', 'ROLE_USER');
