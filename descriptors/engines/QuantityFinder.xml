<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>true</primitive>
  <annotatorImplementationName>cas_components.meaning.quantity_finder.QuantityFinder</annotatorImplementationName>
  <analysisEngineMetaData>
    <name>QuantityFinder</name>
    <description>Marks numbers with their value and unit, so that 12 is zwölf, 1/2 is 50 % and 1,5 km is 1500 m.</description>
    <typeSystemDescription>
      <imports>
        <import name="cas_pipeline.typesystem.assessment"/>
        <import name="cas_pipeline.typesystem.meaning"/>
        <import name="cas_pipeline.typesystem.rubric"/>
      </imports>
    </typeSystemDescription>
    <capabilities>
      <capability>
        <inputs/>
        <outputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.Quantity</type>
        </outputs>
      </capability>
    </capabilities>
  </analysisEngineMetaData>
</analysisEngineDescription>
