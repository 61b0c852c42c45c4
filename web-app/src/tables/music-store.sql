-- A fictional music store. Every name and figure is invented.

CREATE TABLE artists (
  id INTEGER PRIMARY KEY,
  name TEXT,
  country TEXT
);
INSERT INTO artists VALUES
(1, 'The Paper Lanterns', 'Ireland'),
(2, 'Marisol Quenby', 'Chile'),
(3, 'Northbound Static', 'Canada'),
(4, '青岚乐队', 'China'),
(5, 'Okoro & the Tidewater Five', 'Nigeria'),
(6, 'Ilse Varnhagen', 'Germany'),
(7, 'Velvet Abacus', 'Japan'),
(8, 'Tarnlow Brass', 'England');

CREATE TABLE albums (
  id INTEGER PRIMARY KEY,
  title TEXT,
  artist_id INTEGER REFERENCES artists,
  genre TEXT,
  year INTEGER,
  price REAL
);
INSERT INTO albums VALUES
(1, 'Small Hours at Pennyfold', 1, 'Folk', 2017, 11.5),
(2, 'Salt on the Sill', 1, 'Folk', 2020, 12),
(3, 'A Map of Wet Roads', 1, 'Folk', 2023, 13.5),
(4, 'Cobre y Niebla', 2, 'Jazz', 2018, 14),
(5, 'Cartas al Faro', 2, 'Jazz', 2022, 15),
(6, 'Carrier Tone', 3, 'Rock', 2015, 9.5),
(7, 'Ice on the Aerial', 3, 'Rock', 2017, 10),
(8, 'Dead Air Almanac', 3, 'Rock', 2019, 11),
(9, 'Last Mast Standing', 3, 'Rock', 2021, 12.5),
(10, 'Signal Returns', 3, 'Rock', 2024, 14),
(11, '山雾未散', 4, 'Folk', 2019, 10.5),
(12, '渡口的灯', 4, 'Folk', 2021, 11),
(13, '小满之后', 4, 'Rock', 2022, 12),
(14, '纸船远行', 4, 'Rock', 2024, 13),
(15, 'Lagoon Timetable', 5, 'Jazz', 2016, 12),
(16, 'High Water Social', 5, 'Jazz', 2023, 14.5),
(17, 'Nine Studies for a Cold Room', 6, 'Classical', 2020, 16),
(18, 'Carry the One', 7, 'Electronic', 2021, 9),
(19, 'Remainders', 7, 'Electronic', 2024, 10),
(20, 'Marches for Cargo Bikes', 8, 'Classical', 2018, 8.5);

CREATE TABLE customers (
  id INTEGER PRIMARY KEY,
  name TEXT,
  country TEXT
);
INSERT INTO customers VALUES
(1, 'Ada Pellworth', 'Ireland'),
(2, 'Bruno Salcedo', 'Chile'),
(3, '林小舟', 'China'),
(4, 'Dara Okonjo', 'Nigeria'),
(5, 'Elke Brandvold', 'Germany'),
(6, 'Farid Tessaly', 'Canada');

CREATE TABLE sales (
  id INTEGER PRIMARY KEY,
  day TEXT,
  customer_id INTEGER REFERENCES customers,
  album_id INTEGER REFERENCES albums,
  quantity INTEGER
);
INSERT INTO sales VALUES
(1, '2025-01-08', 1, 13, 2),
(2, '2025-01-10', 2, 3, 1),
(3, '2025-02-01', 5, 10, 1),
(4, '2025-02-13', 2, 17, 3),
(5, '2025-03-09', 2, 4, 1),
(6, '2025-03-12', 2, 1, 1),
(7, '2025-04-09', 2, 6, 1),
(8, '2025-04-26', 3, 12, 1),
(9, '2025-05-20', 3, 13, 3),
(10, '2025-05-28', 2, 6, 1),
(11, '2025-06-09', 1, 18, 1),
(12, '2025-06-16', 1, 10, 3),
(13, '2025-07-10', 5, 7, 2),
(14, '2025-07-23', 4, 20, 1),
(15, '2025-08-14', 2, 8, 1),
(16, '2025-08-15', 3, 2, 1),
(17, '2025-09-02', 6, 9, 3),
(18, '2025-09-15', 5, 16, 1),
(19, '2025-10-05', 1, 14, 1),
(20, '2025-10-07', 6, 15, 1),
(21, '2025-10-22', 2, 12, 2),
(22, '2025-11-11', 6, 18, 1),
(23, '2025-11-19', 3, 4, 1),
(24, '2025-11-24', 6, 8, 1),
(25, '2025-12-19', 2, 4, 1),
(26, '2025-12-20', 2, 10, 2),
(27, '2025-12-25', 1, 2, 1);
