<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>true</primitive>
  <annotatorImplementationName>cas_components.similarity.replacer.Replacer</annotatorImplementationName>
  <analysisEngineMetaData>
    <name>Replacer</name>
    <description>Maps terms of the answer to related terms of each key (Ince and Kutlu 2021, algorithms 1 and 2).

A synonym has weight 1, and a hypernym or hyponym 1/2^distance. A term that occurs in the key is never replaced.</description>
    <configurationParameters>
      <configurationParameter>
        <name>max_distance</name>
        <description>The maximum number of steps between a word and its hypernym.</description>
        <type>Integer</type>
        <multiValued>false</multiValued>
        <mandatory>false</mandatory>
      </configurationParameter>
    </configurationParameters>
    <configurationParameterSettings>
      <nameValuePair>
        <name>max_distance</name>
        <value>
          <integer>2</integer>
        </value>
      </nameValuePair>
    </configurationParameterSettings>
    <typeSystemDescription>
      <imports>
        <import name="cas_pipeline.typesystem.assessment"/>
        <import name="cas_pipeline.typesystem.similarity"/>
      </imports>
    </typeSystemDescription>
    <capabilities>
      <capability>
        <inputs>
          <type>cas_pipeline.type.SelectedTarget</type>
          <type>cas_pipeline.type.Target</type>
          <type>cas_pipeline.type.NormalForm</type>
        </inputs>
        <outputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.Replacement</type>
        </outputs>
        <inputSofas>
          <sofaName>target</sofaName>
        </inputSofas>
      </capability>
    </capabilities>
  </analysisEngineMetaData>
</analysisEngineDescription>
